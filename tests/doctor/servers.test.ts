import { describe, expect, test } from "vitest";
import { CALLS, ON_HTTP, ON_STDIO, WHEN_CALLED } from "./mistakes.ts";
import { brokenRules, overHttp, overStdio } from "./support.ts";

test.concurrent.each(Object.entries(ON_STDIO))("stdio: [%s] gives [%s]", async (faults, rules) => {
  expect(brokenRules(await overStdio(faults))).toBe(rules);
});

test.each(Object.entries(ON_HTTP))("HTTP: [%s] gives [%s]", async (faults, rules) => {
  expect(brokenRules(await overHttp(faults))).toBe(rules);
});

test.each(Object.entries(WHEN_CALLED))("--call: [%s] gives [%s]", async (faults, rules) => {
  expect(brokenRules(await overHttp(faults, { calls: CALLS }))).toBe(rules);
});

test("the surface sets claims beside lists, in each era", async () => {
  const { surfaces } = await overHttp("capability-not-declared no-prompts");
  expect(surfaces.map((it) => it.protocolVersion)).toEqual(["2026-07-28", "2025-11-25"]);
  for (const { lists } of surfaces) {
    expect(lists).toMatchObject({
      tools: { claimed: false, standing: "undeclared", names: ["count", "other"] },
      resources: { claimed: true, standing: "backed" },
      prompts: { claimed: true, standing: "empty" },
    });
  }
});

describe("doctor leaves no trace", () => {
  test("it calls no listed tool, and ends the sessions that it opened", async () => {
    const { requests, sessions } = await overHttp("");
    const calls = requests.filter(({ message }) => message?.method === "tools/call");
    expect(new Set(calls.map(({ message }) => message.params.name))).toEqual(
      new Set(["mcplab_doctor_no_such_thing", "constructor", "__proto__"]),
    );
    expect(sessions.size).toBe(0);
  });

  test("a token is sent, and stays out of the report", async () => {
    const { findings } = await overHttp(
      "protected get-not-405",
      {},
      { authorization: "Bearer s3cret" },
    );
    expect(brokenRules({ findings })).toBe("get-not-405");
    expect(JSON.stringify(findings)).not.toContain("s3cret");
  });

  test("so does a token that no header can carry", async () => {
    const { findings } = await overHttp("", {}, { authorization: "Bearer s3cret\nx" });
    expect(findings).toMatchObject([
      { rule: "unreachable", message: expect.stringMatching(/a header cannot be sent/) },
    ]);
    expect(JSON.stringify(findings)).not.toContain("s3cret");
  });
});
