// tests/slow/doctor.test.ts tries the real SDKs.

import { expect, test } from "vitest";
import { examine } from "../../grader/workbench/doctor/examine.ts";
import { renderResult } from "../../grader/workbench/doctor/report.ts";
import { serveHttp } from "./http-server.js";
import { brokenRules, OPTIONS, overStdio } from "./support.ts";

/** An unknown method gets -32602 with these words. The server also has a fault of its own. */
async function refusingWith(words) {
  const { url, close } = await serveHttp(["legacy-only", "prompt-error"], (reply) =>
    reply.error?.code === -32601 ? { ...reply, error: { code: -32602, ...words } } : reply,
  );
  return examine({ url, headers: {} }, OPTIONS).finally(close);
}

test("what an SDK does by itself is one line, and the author's fault is still shown", async () => {
  const result = await refusingWith({ message: "Invalid request parameters", data: "" });
  expect(brokenRules(result)).toBe("prompt-error?");
  expect(result.sdkDefaults).toMatchObject([{ rule: "unknown-method", level: "error" }]);
  expect(renderResult(result)).toMatch(/Defaults of the Python SDK.*unknown-method.*0 errors/s);
});

test("the same fault in a hand-written server is an error", async () => {
  const result = await refusingWith({ message: "Invalid request parameters" });
  expect(brokenRules(result)).toBe("prompt-error? unknown-method");
  expect(result.sdkDefaults).toEqual([]);
});

test("a finding shows the message that caused it, and no ping", async () => {
  const { findings } = await overStdio("legacy-only prints-on-bad-json");
  expect(findings).toMatchObject([
    { exchange: [{ text: expect.stringContaining("not JSON") }, { text: "Bad input" }] },
  ]);
});
