import { expect, test } from "vitest";
import { complaints, edited, graded, partlyFilled, solved, withStatus } from "../support/code.ts";
import { read } from "../support/files.ts";

const [FIRST, DOCS, MIGRATE] = ["05-first-server", "06-doc-server", "10-migrate"];

const OLD_IMPORTS = `
  import { completable } from "@modelcontextprotocol/sdk/server/completable.js";
  import { McpServer as OldServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
  import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
  const serveStdio = (make) => make().connect(new StdioServerTransport());
  // The 1.x SDK takes a prompt's arguments as a bare shape.
  class McpServer extends OldServer {
    registerPrompt(name, options, handler) {
      return super.registerPrompt(name, { ...options, argsSchema: options.argsSchema.shape }, handler);
    }
  }
`;

/** The edit that replaces a file's imports of the 2.x SDK. */
function onOldSdk(folder: string, file: string) {
  const [from] = /^import \{[\s\S]*\/server\/stdio";/m.exec(solved(`${folder}/${file}`));
  return { file, from, to: OLD_IMPORTS };
}

test("a console.log fails, with the stray line quoted, and costs nothing else", async () => {
  const from = "return { content";
  const code = edited(FIRST, { file: "pkb.ts", from, to: `console.log("Echoing now"); ${from}` });
  expect(complaints(await graded(FIRST, code))).toEqual([
    expect.stringMatching(/^wire-rules.*"Echoing now".*stderr/),
  ]);
});

test("a description in other words, and logging to stderr, get full marks", async () => {
  const [from] = /"Repeats a message.*"/.exec(solved(`${FIRST}/pkb.ts`));
  const code = edited(
    FIRST,
    { file: "pkb.ts", from, to: '"Gibt zurück, was man ihm sagt"' },
    { file: "pkb.ts", from: "return { content", to: 'console.error("hi"); return { content' },
  );
  expect(complaints(await graded(FIRST, code))).toEqual([]);
});

test("a description that says nothing warns, and costs nothing", async () => {
  const [from] = /"Repeats a message.*"/.exec(solved(`${FIRST}/pkb.ts`));
  const code = edited(FIRST, { file: "pkb.ts", from, to: '"x"' });
  const { checks } = await graded(FIRST, code, { only: ["description"] });
  expect(checks[0]).toMatchObject({ status: "warn", score: 1 });
  expect(checks[0].message).toMatch(/"x" is too short/);
});

test.each([
  [FIRST, "pkb.ts"],
  [DOCS, "doc-server.ts"],
])("%s on the 1.x SDK loses only the modern era", async (folder, file) => {
  const result = await graded(folder, edited(folder, onOldSdk(folder, file)));
  expect(withStatus(result, "fail")).toEqual(["modern-era"]);
});

test.each([
  [FIRST, "pkb.ts", "createServer);"],
  [DOCS, "doc-server.ts", "createDocServer(documents));"],
])("%s for modern clients alone loses only the legacy era", async (folder, file, from) => {
  const to = from.replace(/\);$/, ', { legacy: "reject" });');
  const result = await graded(folder, edited(folder, { file, from, to }));
  expect(withStatus(result, "fail")).toEqual(["legacy-era"]);
});

test("a server written without an SDK passes too", async () => {
  const text = read(import.meta.dirname, "bare-server.mjs");
  const from = solved(`${FIRST}/main.ts`);
  const result = await graded(FIRST, edited(FIRST, { file: "main.ts", from, to: text }));
  expect(withStatus(result, "fail")).toEqual(["modern-era"]);
});

test("an edit that replaces every occurrence, and completion by any part, get full marks", async () => {
  const file = "doc-server.ts";
  const code = edited(
    DOCS,
    { file, from: "text.indexOf(old_str) !== text.lastIndexOf(old_str)", to: "false" },
    { file, from: "text.replace(old_str, () => new_str)", to: "text.split(old_str).join(new_str)" },
    { file, from: "id.startsWith(typed)", to: "id.toLowerCase().includes(typed.toLowerCase())" },
  );
  expect(complaints(await graded(DOCS, code))).toEqual([]);
});

test("a bug that shows in one era only is caught, whichever TODOs are filled", async () => {
  const code = new Map(partlyFilled(DOCS, (label) => label === "4"));
  const file = code.get(`${DOCS}/doc-server.ts`);
  const text = file.text.replace("throw new ResourceNotFoundError(", "throw new Error(");
  code.set(`${DOCS}/doc-server.ts`, { ...file, text });
  const result = await graded(DOCS, code);
  expect(withStatus(result, "pass")).toContain("template");
  expect(withStatus(result, "fail")).toContain("template-unknown");
});

test("what lab 10 asks to keep is what its starter does", async () => {
  const { checks } = await graded(MIGRATE, partlyFilled(MIGRATE));
  const unlike = checks.filter(({ message }) => !message.includes("scores once"));
  expect(unlike.map(({ id }) => id)).toEqual(["new-packages", "modern-era", "falls-back"]);
});
