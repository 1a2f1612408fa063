import { expect, test } from "vitest";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { edited, graded } from "../support/code.ts";

test.each([
  ["crashes", `${"!".repeat(900_000)}0`],
  ["stalls", `${"a<".repeat(450_000)}a`],
])("source that %s the compiler fails, and the next build works", async (_how, expression) => {
  const from = "export function request";
  const code = edited("01-json-rpc", { file: "jsonrpc.ts", from, to: `${expression}; ${from}` });
  const [bad, good] = await Promise.all([graded("1", code), graded("1", referenceCode())]);
  expect(bad.checks[0].message).toMatch(/does not build.*too deeply nested.*15 seconds/);
  expect([bad.score, good.score]).toEqual([0, good.max]);
});
