import { join } from "node:path";
import { LABS } from "../../grader/engine/course/paths.ts";
import { overlay } from "../../grader/engine/pick/code.ts";
import { skeletonCode } from "../../grader/engine/pick/sources.ts";

export const LAB = "26-your-server";

/** A learner's work: `{ path in the lab's folder: text }` on the skeleton. */
export function work(files, examples) {
  const all = Object.entries({ ...files, "examples.json": JSON.stringify(examples, null, 1) });
  const own = all.map(([name, text]) => [`${LAB}/${name}`, { path: join(LABS, LAB, name), text }]);
  return overlay(skeletonCode(), new Map(own));
}

/** A server whose `body` calls `tool(name, shape, handler, more)`. A handler gives a text or an object. */
export const serverWith = (body: string, top = "") => ({
  "your-server.ts": `
import * as fs from "node:fs";
import * as path from "node:path";
import { McpServer, inputRequired, inputResponse } from "@modelcontextprotocol/server";
import * as z from "zod";
${top}
export function createServer(folder) {
  const server = new McpServer({ name: "mine", version: "1.0.0" });
  const [text, number] = [z.string(), z.number()].map((it) => it.describe("A value for the tool"));
  const WRITES = { annotations: { readOnlyHint: false } };
  function tool(name, shape, handler, more) {
    const description = "This is the tool " + name + " of a test.";
    const config = { description, inputSchema: z.object(shape), annotations: { readOnlyHint: true } };
    server.registerTool(name, { ...config, ...more }, async (args, context) => {
      const value = await handler(args, context);
      if (typeof value === "string") return { content: [{ type: "text", text: value }] };
      return value.inputRequests ? value : { structuredContent: value };
    });
  }
  ${body}
  return server;
}`,
});

export const example = (tool: string, args, expect, more = {}) => ({
  ...{
    tool,
    arguments: args,
    expect: typeof expect === "string" || Array.isArray(expect) ? { text: expect } : expect,
  },
  ...more,
});

export const failures = ({ checks }) =>
  Object.fromEntries(checks.filter((it) => it.status === "fail").map((it) => [it.id, it.message]));

export const LIBRARY = `
  const books = JSON.parse(fs.readFileSync(path.join(folder, "books.json"), "utf8"));
  function inside(name) {
    const file = fs.realpathSync(path.join(folder, "covers", name));
    if (!file.startsWith(fs.realpathSync(folder) + path.sep)) throw new Error("That is outside.");
    return file;
  }
  tool("list_books", {}, () => ({ books }), { outputSchema: z.object({ books: z.array(z.string()) }) });
  tool("longest_title", {}, () => books.toSorted((a, b) => b.length - a.length)[0]);
  tool("cover", { image: text }, ({ image }) => "Bytes " + fs.readFileSync(inside(image)).toString("hex"));`;
export const COVER = "\x89PNG\r\n\xff\0";
export const library = (body = LIBRARY) =>
  work(
    {
      ...serverWith(body),
      "test-data/books.json": '["Emma", "Persuasion"]',
      "test-data/covers/emma 1.png": COVER,
      "test-data/covers/empty.png": "",
    },
    [
      example("list_books", {}, "Emma"),
      example("longest_title", {}, "Persuasion"),
      example("cover", { image: "emma 1.png" }, "89504e470d0aff00"),
      example("cover", { image: "empty.png" }, "Bytes"),
      example("cover", { image: "../.." }, { error: "outside" }),
    ],
  );
