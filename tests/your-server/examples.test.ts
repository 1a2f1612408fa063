import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { valueProblem } from "../../grader/workbench/doctor/schemas.ts";
import { ExamplesMistake, parseExamples } from "../../labs/26-your-server/checks/examples.ts";
import { commandWithData } from "../../labs/26-your-server/checks/session.ts";

const SETTINGS = { seed: 1, numRuns: 150 };
const GOOD = '{ "tool": "a", "expect": { "text": "b" } }';
const after = (second: string) => `[\n${GOOD},\n${second}\n]`;

test.each([
  ["", 1, /no example yet/],
  ["[]", 1, /no example yet/],
  [`{ "examples": [${GOOD}] }`, 1, /must hold a list/],
  [`[\n${GOOD}\n${GOOD}]`, 3, /comma expected/],
  [after("{ tool: 'a' }"), 3, /invalid symbol, at "tool: 'a' }"/],
  [after('{ "tool": "C:\\Users" }'), 3, /invalid escape character/],
  [after('"a"'), 3, /An example must be an object, but is "a"/],
  [after('{ "name": "a" }'), 3, /unknown field "name". It may have "tool"/],
  [after('{ "tool": "a", "tool": "b" }'), 3, /field "tool" twice/],
  [after('{ "expect": { "text": "b" } }'), 3, /needs "tool"/],
  [after('{ "tool": "a" }'), 3, /needs "expect"/],
  [
    after('{ "tool": "a", "arguments": [1], "expect": { "text": "b" } }'),
    3,
    /"arguments" must be an object/,
  ],
  [after('{ "tool": "a", "expect": {} }'), 3, /"expect" is empty/],
  [after('{ "tool": "a", "expect": {\n"contains": "b" } }'), 4, /unknown field "contains"/],
  [
    after('{ "tool": "a", "expect": { "text": " " } }'),
    3,
    /"text" must be a text that is not empty/,
  ],
  [after('{ "tool": "a", "expect": { "error": true } }'), 3, /"error" must be a text.*but is true/],
  [after('{ "tool": "a", "expect": { "structured": {} } }'), 3, /any result would fit/],
  [after('{ "tool": "a", "expect": { "error": "b", "text": "c" } }'), 3, /expects a failure/],
  [`[${Array(101).fill(GOOD)}]`, 1, /101 examples/],
  ["[".repeat(100_000), 1, /too many brackets/],
  [`/* " */${"[".repeat(4000)}`, 1, /too many brackets|not JSON/],
  [Buffer.from(`\uFEFF[${GOOD}]`, "utf16le").toString(), 1, /not UTF-8/],
])("a mistake in the examples is named, case %#", async (text, line, message) => {
  await expect(parseExamples(text)).rejects.toMatchObject({
    line,
    message: expect.stringMatching(message),
  });
});

test("any arguments are read back, also with CRLF, comments and a last comma", async () => {
  const args = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }));
  const property = fc.asyncProperty(args, async (given) => {
    const json = JSON.stringify(given);
    const text = `// Mine\r\n[\r\n{ "tool": "a", "arguments": ${json}, "expect": { "text": "b" } },\r\n]`;
    const [example] = await parseExamples(text);
    expect([example.line, JSON.stringify(example.arguments)]).toEqual([3, json]);
  });
  await fc.assert(property, SETTINGS);
});

test("a file with any part changed is read, or has a mistake that is named", async () => {
  const whole = after('{ "tool": "a", "arguments": { "b": [1] }, "expect": { "error": ["c"] } }');
  const junk = fc.string({ unit: fc.constantFrom(...'[]{}",:1n/\\'), maxLength: 3 });
  const property = fc.asyncProperty(fc.nat(whole.length), fc.nat(8), junk, async (at, cut, put) => {
    const ending = await parseExamples(whole.slice(0, at) + put + whole.slice(at + cut)).catch(
      (error) => error,
    );
    expect(Array.isArray(ending) || ending instanceof ExamplesMistake).toBe(true);
  });
  await fc.assert(property, SETTINGS);
});

test.skipIf(process.platform === "win32").each([
  ["", "<a b>"],
  ["--root={data}/x", "<--root=a b/x>"],
  ['"{data}/x y" z', "<a b/x y><z>"],
  ["'{data}/$x' {data}", "<a b/$x><a b>"],
])("a command with the arguments %j gets the folder as one word", (args, printed) => {
  const line = commandWithData(`printf "<%s>" ${args}`);
  const env = { MCPLAB_DATA: "a b" };
  expect(execFileSync("/bin/sh", ["-c", line], { env, encoding: "utf8" })).toBe(printed);
});

test("so does a command on Windows", () => {
  expect(commandWithData('py s.py {data} "{data}\\x"', true)).toBe(
    'py s.py "%MCPLAB_DATA%" "%MCPLAB_DATA%\\x"',
  );
});

test("a server's pattern that would take hours does not stop the grader", async () => {
  const schema = { type: "string", pattern: "^(a+)+$" };
  expect(await valueProblem(schema, "b", "it")).toBe('it must match pattern "^(a+)+$"');
  expect(await valueProblem(schema, `${"a".repeat(60)}!`, "it")).toBeUndefined();
});
