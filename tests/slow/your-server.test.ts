// Lab 26 on servers that are unlike its example.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { graded, withStatus } from "../support/code.ts";
import { snapshot, tree } from "../support/files.ts";
import { scratch, writeCode } from "../support/mcplab.ts";
import { runIn, solvedWorkspace } from "../support/workspace.ts";
import {
  COVER,
  example,
  failures,
  LAB,
  LIBRARY,
  library,
  serverWith,
  work,
} from "../your-server/support.ts";

const TASKS = `
  const task = (title) => tasks.get(title) ?? refuse("There is no task " + title + ".");
  tool("add_task", { title: text }, ({ title }) => {
    tasks.set(title, { id: crypto.randomUUID(), title, made: new Date().toISOString(), seen: false });
    return "Added " + title;
  }, WRITES);
  tool("list_tasks", {}, () => ({ tasks: [...tasks.values()], at: Date.now() }),
    { outputSchema: z.object({ tasks: z.array(z.looseObject({ title: z.string() })), at: z.number() }) });
  tool("show_task", { title: text }, ({ title }) => (/*SHOW*/ task(title).id));
  tool("delete_task", { title: text }, ({ title }, context) => {
    task(title);
    const answer = inputResponse(context.mcpReq.inputResponses, "sure");
    const sure = inputRequired.elicit({ message: "Delete it?", requestedSchema: z.object({ yes: z.boolean() }) });
    if (answer.kind === "missing") return inputRequired({ inputRequests: { sure } });
    if (answer.action !== "accept") return "Kept";
    tasks.delete(title);
    return "Deleted";
  }, WRITES);`;
const tasks = (body = TASKS) =>
  work(
    {
      ...serverWith(body, 'import { refuse, tasks } from "./lib/store.ts";'),
      "lib/store.ts":
        "export const tasks = new Map();\nexport function refuse(why) { throw new Error(why); }",
    },
    [
      example("add_task", { title: "Buy milk" }, "Added"),
      example("show_task", { title: "Buy milk" }, "-"),
      example("delete_task", { title: "Buy milk" }, "Kept"),
      example("list_tasks", {}, { structured: { tasks: [{ title: "Buy milk" }] } }),
      example("delete_task", { title: "Buy milk" }, "Deleted", { answer: { yes: true } }),
      example("list_tasks", {}, { without: "milk" }),
      example("show_task", { title: "Buy milk" }, { error: "no task" }),
    ],
  );

const CALCULATOR = `
  tool("divide", { a: number, b: number }, ({ a, b }) => {
    if (b === 0) throw new Error("b must not be 0.");
    return { quotient: a / b };
  }, { outputSchema: z.object({ quotient: z.number() }) });
  tool("slug", { title: text }, ({ title }) => title.toLowerCase().replace(/\\W+/g, "-") || "-");
  tool("sort", { lines: z.array(z.string()).describe("The lines") }, ({ lines }) => lines.toSorted().join());
  tool("toss", {}, () => "It is " + (Math.random() < 0.5 ? "heads" : "tails"));`;
const CALCULATIONS = [
  example("divide", { a: 6, b: 2 }, "3"),
  example("divide", { a: 1, b: 4 }, "0.25"),
  example("divide", { a: 1, b: 0 }, { error: "must not" }),
  example("slug", { title: "Hello, World" }, "hello-world"),
  example("slug", { title: "A new day" }, "a-new-day"),
  example("sort", { lines: ["pear", "apple"] }, "apple,pear"),
  example("sort", { lines: ["3", "1", "2"] }, "1,2,3"),
  example("toss", {}, "It is"),
];

describe("a sound server gets full marks", () => {
  test.each([
    ["in memory, with ids, times and a question", tasks(), ["paths", "links"]],
    [
      "with no data, and a random tool",
      work(serverWith(CALCULATOR), CALCULATIONS),
      ["paths", "links"],
    ],
    ["that cannot start without its data, some of it binary", library(), []],
  ])("%s", async (_what, code, skipped) => {
    const result = await graded(LAB, code);
    expect(failures(result)).toEqual({});
    expect(withStatus(result, "skip")).toEqual(skipped);
    expect(result.isCopy).toBeUndefined();
  });
});

describe("one fault costs its own checks", () => {
  test.each([
    [
      "a read that marks what it has read",
      tasks(TASKS.replace("/*SHOW*/", "task(title).seen = true,")),
      ["read-only"],
    ],
    [
      "a path with no guard, whose file is given in a form of its own",
      library(
        LIBRARY.replace("!file.startsWith(fs.realpathSync(folder) + path.sep)", 'name === "../.."'),
      ),
      ["paths", "links"],
    ],
  ])("%s", async (_what, code, ids) => {
    expect(Object.keys(failures(await graded(LAB, code)))).toEqual(ids);
  });
});

describe("no work earns only the points for the two revisions", () => {
  const OUTPUT = "{ outputSchema: z.object({ said: z.string() }) }";
  test.each([
    ["echoes", "input"],
    [
      "echoes with a prefix, in capitals or backwards",
      '[name + ": " + input, input.toUpperCase(), [...input].reverse().join("")][at]',
    ],
    ["echoes with the time and an id", 'input + " " + Date.now() + " " + crypto.randomUUID()'],
    ["echoes that keep a log", '(fs.appendFileSync(path.join(folder, "log"), input), input)'],
    ["constant answers", '"Good morning from " + name'],
  ])("%s", async (_what, answer) => {
    const names = ["first", "second", "third"];
    const body = `${JSON.stringify(names)}.forEach((name, at) => tool(name, { input: text }, ({ input }) => {
      if (input === "bad") throw new Error("That is bad.");
      return { said: ${answer} };
    }, { ...${OUTPUT}, ...(at > 0 && WRITES) }));`;
    const examples = names.flatMap((name) => [
      ...["Good morning", 'a "quoted"\nline, 42', "café"].map((input) =>
        example(name, { input }, "said"),
      ),
      example(name, { input: "bad" }, { error: "bad" }),
    ]);
    const files = { ...serverWith(body), "test-data/notes.txt": "Good morning" };
    expect(withStatus(await graded(LAB, work(files, examples)), "pass")).toEqual([
      "legacy-era",
      "modern-era",
    ]);
  });
});

test("one tool earns under 40%, and two do not earn the points for three", async () => {
  const only = (...names) => {
    const body = CALCULATOR.replace(/tool\("(\w+)"/g, (call, name) =>
      names.includes(name) ? call : `void (${name.length}`,
    );
    return graded(
      LAB,
      work(
        serverWith(body),
        CALCULATIONS.filter(({ tool }) => names.includes(tool)),
      ),
    );
  };
  const one = await only("divide");
  expect(one.score / one.max).toBeLessThan(0.4);
  expect(Object.keys(failures(await only("divide", "slug")))).toEqual(["enough"]);
});

test("a tool that no example names is never called, and the test data stays as it is", async () => {
  const [root, outside] = [solvedWorkspace(), scratch()];
  const mark = JSON.stringify(join(outside, "called"));
  const body = `${LIBRARY}
    tool("launch", {}, () => (fs.writeFileSync(${mark}, ""), "Launched"));
    tool("add", { name: text }, ({ name }) => (fs.appendFileSync(path.join(folder, "new"), name), "ok"), WRITES);`;
  const code = library(body);
  const examples = [
    ...JSON.parse(code.get(`${LAB}/examples.json`).text),
    example("add", { name: "x" }, "ok"),
  ];
  writeCode(join(root, "labs"), code);
  tree({ "examples.json": JSON.stringify(examples) }, join(root, "labs", LAB));
  const before = snapshot(join(root, "labs", LAB));
  const { labs } = JSON.parse((await runIn(root, "check", LAB, "--json")).stdout);
  expect(Object.keys(failures(labs[0]))).toEqual(["every-tool"]);
  expect((await runIn(root, "call", LAB, "add", "name=y")).stdout).toContain("ok");
  expect(existsSync(join(outside, "called"))).toBe(false);
  expect(snapshot(join(root, "labs", LAB))).toEqual(before);
});

describe("the official servers do well through --command", () => {
  const main = (name) =>
    `node "${join(ROOT, "node_modules/@modelcontextprotocol", name, "dist/index.js")}"`;
  async function checked(command, files, examples) {
    const root = solvedWorkspace();
    tree({ ...files, "examples.json": JSON.stringify(examples) }, join(root, "labs", LAB));
    return JSON.parse((await runIn(root, "check", LAB, "--command", command, "--json")).stdout)
      .labs[0];
  }

  test("server-memory", async () => {
    const ada = {
      type: "entity",
      name: "Ada",
      entityType: "person",
      observations: ["Wrote notes"],
    };
    const relations = [{ from: "Ada", to: "Engine", relationType: "programmed" }];
    const engine = { name: "Engine", entityType: "machine", observations: [] };
    const variable =
      process.platform === "win32"
        ? 'set "MEMORY_FILE_PATH={data}/memory.jsonl" &&'
        : "MEMORY_FILE_PATH={data}/memory.jsonl";
    const result = await checked(
      `${variable} ${main("server-memory")}`,
      { "test-data/memory.jsonl": JSON.stringify(ada) },
      [
        example("search_nodes", { query: "notes" }, "Ada"),
        example("create_entities", { entities: [engine] }, "Engine"),
        example("create_relations", { relations }, "programmed"),
        example(
          "add_observations",
          { observations: [{ entityName: "Ada", contents: ["Born 1815"] }] },
          "1815",
        ),
        example(
          "add_observations",
          { observations: [{ entityName: "Bob", contents: ["x"] }] },
          { error: "not found" },
        ),
        example("open_nodes", { names: ["Ada"] }, "Born 1815"),
        example(
          "delete_observations",
          { deletions: [{ entityName: "Ada", observations: ["Born 1815"] }] },
          "deleted",
        ),
        example("delete_relations", { relations }, "deleted"),
        example("delete_entities", { entityNames: ["Engine"] }, "deleted"),
        example("read_graph", {}, { structured: { entities: [{ name: "Ada" }], relations: [] } }),
      ],
    );
    expect(Object.keys(failures(result))).toEqual(["modern-era", "described-arguments"]);
    expect(result.score / result.max).toBeGreaterThan(0.9);
  });

  test("server-filesystem", async () => {
    const files = {
      "test-data/plans/may.md": "Plant beans\n",
      "test-data/logo.png": Buffer.from(COVER, "latin1"),
    };
    const may = "{data}/plans/may.md";
    const result = await checked(main("server-filesystem"), files, [
      example("list_allowed_directories", {}, "{data}"),
      example("read_text_file", { path: may }, "Plant beans"),
      example("read_file", { path: "plans/may.md" }, "Plant beans"),
      example("read_media_file", { path: "{data}/logo.png" }, "image/png"),
      example("read_multiple_files", { paths: [may] }, "Plant beans"),
      example("read_text_file", { path: "{data}/none.md" }, { error: "no such file" }),
      example("get_file_info", { path: may }, "size: 12"),
      example("create_directory", { path: "{data}/done" }, "created"),
      example("write_file", { path: "{data}/plans/june.md", content: "Water beans" }, "wrote"),
      example(
        "edit_file",
        { path: may, edits: [{ oldText: "beans", newText: "peas" }] },
        "+Plant peas",
      ),
      example("move_file", { source: may, destination: "{data}/done/may.md" }, "moved"),
      example("list_directory", { path: "{data}/plans" }, { text: "june.md", without: "may.md" }),
      example("list_directory_with_sizes", { path: "{data}/done" }, "may.md"),
      example("directory_tree", { path: "{data}" }, ["done", "june.md"]),
      example("search_files", { path: "{data}", pattern: "**/*.md" }, "june.md"),
    ]);
    expect(failures(result)).toEqual({
      "modern-era": expect.any(String),
      "described-arguments": expect.any(String),
    });
    expect(withStatus(result, "skip")).toEqual([]);
    expect(result.score / result.max).toBeGreaterThan(0.9);
  });
});

test.each([1, 2, 3, 4, 5, 6])(
  "values of any type from a server get a score, seed %i",
  async (seed) => {
    // A server without an SDK, which spoils some of the values in what it sends.
    const main = `
    import { createInterface } from "node:readline";
    const ODD = [null, 7, "text", [], [null], {}, { toString: null }, true, -1.5];
    let state = ${seed};
    const next = (limit) => (state = (state * 48271) % 2147483647) % limit;
    const spoil = (value) => JSON.parse(JSON.stringify(value, (key, it) =>
      key && !/^(tools|name|toString|\\d)$/.test(key) && next(8) === 0 ? ODD[next(ODD.length)] : it));
    const items = { type: "object", properties: { n: { type: "integer", minimum: 1, maximum: 5 } } };
    const properties = {
      path: { type: "string", description: "A file", maxLength: 300, format: "text", default: "a.md" },
      list: { anyOf: [{ type: "array", items, maxItems: 2 }, { $ref: "#/properties/path" }] },
    };
    const schema = { type: "object", properties, required: ["path"] };
    const tool = (name) => ({ name, description: name, inputSchema: schema, outputSchema: schema,
      annotations: { readOnlyHint: name < "c" } });
    createInterface({ input: process.stdin }).on("line", (line) => {
      let request;
      try { request = JSON.parse(line); } catch { return; }
      const { id, method, params } = request;
      const content = [{ type: "text", text: "Length " + line.length }, { type: "resource", resource: { text: "a" } }];
      const result = {
        initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: spoil({ name: "a", version: "1" }) },
        ping: {},
        "tools/list": spoil({ tools: ["a", "b", "c"].map(tool) }),
        "tools/call": spoil({ content, structuredContent: params?.arguments, isError: false }),
      }[method];
      const answer = result ? { result } : { error: { code: -32601, message: "Unknown" } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
    });`;
    const examples = ["a", "b", "c"].flatMap((name) => [
      example(name, { path: "a.md", list: [{ n: 2 }] }, { without: "nothing" }),
      example(name, { path: "a.md" }, { structured: { path: "a.md" } }),
    ]);
    const { score, max } = await graded(
      LAB,
      work({ "main.ts": main, "test-data/a.md": "a" }, examples),
    );
    expect(score).toBeGreaterThan(0);
    expect(score).toBeLessThan(max);
  },
);
