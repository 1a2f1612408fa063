// An HTTP server that says nothing more is found out at once, and not by the time limit.

import { expect, test } from "vitest";
import { unfinishedEvent } from "../../grader/engine/converse/bodies.ts";
import { edited, graded } from "../support/code.ts";

async function outcome(id, file, from, to) {
  const { checks } = await graded("http", edited("13-http", { file, from, to }), { only: [id] });
  return checks[0];
}

test("an event without its empty line is named, with its bytes", async () => {
  const check = await outcome("reply-stream", "http-reply.ts", ")}\\n\\n`", ")}\\n`");
  expect(check.message).toMatch(/^Your server wrote "data: \{.*\}\\n", and no empty line after it/);
  expect(check.hung).toBeUndefined();
});

test.each([
  ["a stream that is never ended", "reply-stream", "this.stream.end();", /the end of the reply/],
  ["a missing reply", "reply-json", "writeJson(this.response, status, answer);", /a response to/],
])("%s is no hang", async (_what, id, line, awaited) => {
  const check = await outcome(id, "http-reply.ts", line, "");
  expect(check.message).toMatch(awaited);
  expect(check.message).toMatch(/nothing left to do/);
  expect(check.hung).toBeUndefined();
});

test.each([
  ["a timer", "new Promise((go) => setTimeout(go, 300))"],
  ["another thread", 'new Promise((go) => require("crypto").pbkdf2("", "", 2e5, 8, "sha1", go))'],
])("a server that waits for %s is given the time", async (_what, wait) => {
  const line = "const parsed = parse(";
  const slow = `await ${wait.replace("require", "process.getBuiltinModule")}; ${line}`;
  expect((await outcome("body", "http-body.ts", line, slow)).status).toBe("pass");
});

test.each([
  ["", undefined],
  ["retry: 1000\n\n: {alive}\n\n", undefined],
  ['retry: 1000\n\ndata: {"a":1}\r\n', /wrote "data: .*\\r\\n", and no empty line/],
  ['{"a":1}\n\n', /no event.*starts with "data:"/],
  ['id: 1data: {"a":1}\n\n', /wrote "id: 1data: .*no event/],
  [`data: {"a":"${"x".repeat(999)}"}\n`, /^.{0,150}\}\\n", and no empty line/],
])("the rest of a stream, case %#", (rest, said) => {
  expect(unfinishedEvent(rest)).toEqual(said && expect.stringMatching(said));
});
