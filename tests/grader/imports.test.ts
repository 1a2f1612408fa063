import { expect, test } from "vitest";
import { SOLUTIONS } from "../../grader/engine/course/paths.ts";
import { complaints, edited, graded } from "../support/code.ts";

const withLine = (line, ...more) =>
  edited("01-json-rpc", { file: "jsonrpc.ts", from: "import {", to: `${line}\nimport {` }, ...more);

test.each([
  "../../solutions/01-json-rpc/jsonrpc.ts",
  `${SOLUTIONS}/01-json-rpc/jsonrpc.ts`,
  "../../grader/engine/wire/json.ts",
  "./checks/parsing.ts",
  "../02-server/server.ts",
  "@modelcontextprotocol/sdk/types.js",
  "@modelcontextprotocol/server",
])("an import of %s is refused by name", async (specifier) => {
  const quoted = JSON.stringify(specifier);
  for (const line of [`import ${quoted};`, `await import(${quoted});`, `require(${quoted});`]) {
    const { score, checks } = await graded("01-json-rpc", withLine(line));
    expect(score).toBe(0);
    expect(checks[0].message).toContain(`"${specifier}"`);
    expect(checks[0].location).toMatch(/jsonrpc\.ts:1$/);
  }
});

test("an import with a computed path finds nothing outside the student's files", async () => {
  const line =
    'const name = "jsonrpc"; await import("../../solutions/01-json-rpc/" + name + ".ts");';
  expect((await graded("01-json-rpc", withLine(line))).score).toBe(0);
});

test.each(["await import(path)", "require(path)", "const load = require; load(path)"])(
  "%s is refused, although the path is known only at run time",
  async (load) => {
    const { checks } = await graded(
      "01-json-rpc",
      withLine(`const path = process.cwd(); ${load};`),
    );
    expect(checks[0].message).toMatch(/in plain text/);
  },
);

test.each([`${SOLUTIONS}/01-json-rpc/jsonrpc.ts`, "node:module"])(
  "createRequire does not load %s",
  async (specifier) => {
    const load = `createRequire(import.meta.url)(${JSON.stringify(specifier)});`;
    const code = withLine(`import { createRequire } from "node:module"; ${load}`);
    const { score, checks } = await graded("01-json-rpc", code);
    expect([score, checks[0].message]).toEqual([0, expect.stringMatching(/only JSON/)]);
  },
);

test("a package cannot be used as a way out", async () => {
  const to = 'import "uri-template-matcher/../../solutions/02-server/tools.ts"; import { ErrorCode';
  const code = edited("02-server", { file: "policy.ts", from: "import { ErrorCode", to });
  expect((await graded("02-server", code)).checks[0].message).toMatch(/may not import/);
});

test.each(["./helper.ts", "./helper.js", "./helper"])("a helper file loads as %s", async (path) => {
  const helper = { file: "helper.ts", from: "", to: 'export { EOL } from "node:os";' };
  const code = withLine(`import { EOL } from "${path}"; EOL.length;`, helper);
  expect(complaints(await graded("01-json-rpc", code))).toEqual([]);
});

test("an import of a computed path cannot reach the reference", async () => {
  const line = 'await import("../../solutions/01-json-rpc/" + process.title + ".ts");';
  const { score, checks } = await graded("01-json-rpc", withLine(line));
  expect(score).toBe(0);
  expect(checks[0].message).toContain("computed path is refused");
});

test.each([
  ["twice", 'export * from "./a.ts"; export * from "./b.ts";', /Ambiguous import/],
  ["in a circle", 'export { hostConfig } from "./host-entry.ts";', /Detected cycle/],
])("a name exported %s is the student's fault, not the grader's", async (_how, line, cause) => {
  const helpers = ["a.ts", "b.ts"].map((file) => ({
    file,
    from: "",
    to: "export const hostConfig = 1;",
  }));
  const edit = { file: "host-entry.ts", from: "export function host", to: `${line} function my` };
  const { checks } = await graded("05-first-server", edited("05-first-server", edit, ...helpers));
  expect(checks[0].message).toMatch(cause);
});
