// A failure says where to look, and why.

import { expect, test } from "vitest";
import { readable } from "../../grader/engine/converse/failure.ts";
import { exactly, inAnyOrder, mismatch } from "../../grader/engine/converse/match.ts";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { Outline } from "../../grader/engine/pick/outline.ts";
import { failureLines } from "../../grader/engine/report/failure.ts";
import { withConfirmedFile } from "../../grader/engine/score/confirm.ts";
import { firstFailure } from "../../grader/engine/score/result.ts";
import { edited, graded } from "../support/code.ts";
import { mcplab, scratch, writeCode } from "../support/mcplab.ts";

const inServer = (file, from, to) => edited("02-server", { file, from, to });
const lineWith = (code, file, text) =>
  code
    .get(`02-server/${file}`)
    .text.split("\n")
    .findIndex((line) => line.includes(text)) + 1;
const NO_AWAIT = inServer("session.ts", "okResponse(id, await work())", "okResponse(id, work())");
const WRONG_PING = ["session.ts", '=== "ping") return {};', '=== "ping") return { pong: 1 };'];

test("a wrong answer is placed at its function and TODO, with the rule's sentence", async () => {
  const result = await graded("server", inServer(...WRONG_PING), { only: ["ping"] });
  const text = failureLines(result, result.checks[0]).join("\n");
  expect(text).toMatch(/Look.*02-server\/session\.ts:\d+, handle \(TODO A1\)/);
  expect(text).toMatch(/Rule.*A ping is answered with \{\}\.\n +https:/);
  expect(text).toContain("→ is from the grader's client, ← from your server");
  expect(text).toContain('should be exactly {}, but is {"pong":1}');
});

test("it is still placed when the student has deleted the TODO's comment", async () => {
  const code = inServer(...WRONG_PING);
  const file = code.get("02-server/session.ts");
  code.set("02-server/session.ts", { ...file, text: file.text.replace(/^ *\/\/.*\n/gm, "") });
  const [ping] = (await graded("server", code, { only: ["ping"] })).checks;
  expect(ping.location).toMatch(`session.ts:${lineWith(code, "session.ts", "async handle(")}`);
});

test("an exception in a given file is placed at the student's call", async () => {
  const code = inServer("session.ts", "createContext(request,", "createContext(undefined,");
  const [check] = (await graded("server", code, { only: ["tools-list"] })).checks;
  expect(check.location).toMatch(`session.ts:${lineWith(code, "session.ts", "(undefined,")}`);
});

test.runIf(process.platform !== "win32")(
  "an endless loop is placed at its first line",
  async () => {
    const loop =
      "let n = 0;\n    while (n < 1) {\n      n = Math.max(n, 0);\n    }\n    return { tools: allow";
    const code = inServer("tools.ts", "return { tools: allow", loop);
    const [check] = (await graded("server", code, { only: ["tools-list"] })).checks;
    expect(check.location).toMatch(`tools.ts:${lineWith(code, "tools.ts", "while (n")}`);
    expect(check.output).toBeUndefined();
  },
);

test("a cause in another file than the check is about is found with the reference", async () => {
  const code = inServer("session.ts", "request.params ?? {}, context", "{}, context");
  const lab = await loadLab("server");
  const options = {
    seed: 1,
    only: lab.checks.filter(({ about }) => about === "B5").map(({ id }) => id),
  };
  const result = await graded("server", code, options);
  expect(firstFailure(result).location).toMatch(/prompts\.ts/);
  const confirmed = await withConfirmedFile(lab, code, result, options);
  expect(firstFailure(confirmed).location).toMatch(/session\.ts/);
});

test("a missing await is named, and in the same words on every run", async () => {
  const runs = await Promise.all([1, 2, 3, 4].map(() => graded("server", NO_AWAIT, { seed: 1 })));
  const [first, ...rest] = runs.map(({ checks }) => checks.map(({ message }) => message));
  for (const messages of rest) expect(messages).toEqual(first);
  expect(firstFailure(runs[0])).toMatchObject({
    id: "respond",
    message: expect.stringMatching(/^Your code used a Promise.*`await` missing/),
    within: "respond (TODO A1)",
  });
});

test("check shows the type errors beside a failure", async () => {
  const { stdout } = await mcplab(["check", "2", "--submission", writeCode(scratch(), NO_AWAIT)]);
  const line = lineWith(NO_AWAIT, "session.ts", "okResponse(id, work())");
  expect(stdout.replace(/\s+/g, " ")).toMatch(
    new RegExp(`Type error at .*session.ts:${line} .*Awaitable`),
  );
});

const long = "a".repeat(200);
test.each([
  [
    `${long}x${long}`,
    `${long}y${long}`,
    /should be …"a+ya+"…, but is …"a+xa+"… \(they differ from character 201\)/,
  ],
  ["cafe\u0301", "café", /should be "caf\\u00e9", but is "cafe\\u0301"/],
  ["a\u200bb", "ab", /should be "ab", but is "a\\u200bb"/],
  [{ long, a: [{ b: 1 }] }, exactly({ long, a: [{ b: 2 }] }), /^a\[0\]\.b should be 2, but is 1$/],
  [[long, "b", "c"], [long, "b"], /should be a list of 2 items, but has 3, such as "c"/],
  [[{ name: "a", long, n: 1 }], inAnyOrder([{ name: "a", long, n: 2 }]), /^\[0\]\.n should be 2/],
  [{}, { constructor: "x" }, /constructor should be "x", but is missing/],
])("the difference is shown, case %#", (value, pattern, says) => {
  expect(mismatch(value, pattern)).toMatch(says);
});

test("a list of Zod's issues becomes a sentence", async () => {
  const { CallToolResultSchema } = await import("@modelcontextprotocol/sdk/types.js");
  const { error } = CallToolResultSchema.safeParse({ content: [{ type: "text", text: 5 }] });
  expect(readable(error.message)).toMatch(/^at content\.0\.text: .*expected string/);
});

test("functions are found, however their heads are written", () => {
  const outline = new Outline(`class A {
  private async method(
    a: string,
  ): Promise<void> {
    register(
      () => {
        one();
      },
    );
  }
}
export const arrow = async (a) => {
  if (a) {
    two();
  }
};`);
  expect([outline.functionAt(7), outline.functionAt(14)]).toEqual(["method", "arrow"]);
});
