// Each case plants mistakes in a correct server, and names all that doctor may then report.
// Cases in which doctor has to wait for silence are in tests/slow/doctor.test.ts.

import { describe, expect, test } from "vitest";
import { overHttp, overStdio, verdict } from "./support.ts";

const ON_STDIO = {
  "": "",
  "legacy-only": "",
  "modern-only": "",
  "legacy-only stdout-logging": "not-a-message",
  "pretty-printed-json": "pretty-printed-json",
  "legacy-only non-utf8-input": "non-utf8-output",
  "legacy-only non-utf8-output": "non-utf8-output",
  "legacy-only exit-before-replies": "exit-before-replies?",
  "legacy-only crash-on-bad-json": "crash-on-bad-json?",
  "legacy-only crash-on-cancel": "crash-on-cancel",
  "legacy-only crash-on-prompt bad-params-internal": "crash error-code?",
  "legacy-only reply-to-notification": "reply-to-notification",
  "legacy-only integer-id-as-float": "integer-id-as-float?",
  "legacy-only empty-params-as-array": "params-shape",
  "legacy-only version-hardcoded": "version-hardcoded?",
  "legacy-only list-changed-undeclared": "undeclared-capability",
  "legacy-only progress-token-invented": "progress-token",
  "legacy-only progress-after-finish": "progress-token",
  "legacy-only exit-on-discover-probe": "exit-on-discover-probe?",
  "legacy-only early-request": "early-request?",
  "legacy-only initialized-wrong-name": "initialized-wrong-name",
  "modern-only any-version": "unsupported-version",
  "modern-only log-unasked": "log-unasked",
  "modern-only subscription-order": "subscription-order",
  "modern-only list-order": "list-order?",
  "modern-only no-meta-wrong-code": "missing-meta-wrong-code",
  "never-starts": "no-opening",
  "hangs floods-lines": "flood not-a-message",
  "hangs floods-bytes": "flood",
};

// What does not depend on the transport is tried here, where no process has to start.
const ON_HTTP = {
  "": "",
  streams: "",
  "legacy-only streams polls": "",
  "modern-only": "",
  "no-prompts": "",
  "id-zero-as-missing": "id-zero-as-missing request-stream-202",
  "string-id-rejected": "string-id-rejected",
  "id-as-string": "id-zero-as-missing response-id",
  "null-id-as-notification": "null-id-as-notification?",
  "legacy-only one-error-code-for-all":
    "bad-cursor-accepted? completion-error? error-code? log-level? prompt-error? unknown-method unknown-resource? unknown-tool-as-result?",
  "optional-params-required": "optional-params-required",
  "no-ping": "ping",
  "version-echoed": "version-negotiation",
  "version-refused": "version-refused?",
  "capability-not-declared": "capability-not-declared",
  "completions-undeclared": "capability-not-declared",
  "declared-not-served": "declared-not-served",
  "next-cursor-null": "result-shape",
  "bad-cursor-accepted": "bad-cursor-accepted?",
  "endless-pages": "duplicate-name? endless-pages?",
  "input-schema-not-object": "result-shape",
  "invalid-schema": "invalid-schema",
  "invalid-uri": "invalid-uri",
  "invalid-template": "invalid-uri",
  "unsafe-icon": "unsafe-icon?",
  "duplicate-name": "duplicate-name?",
  "unknown-tool-as-result": "unknown-tool-as-result?",
  "tool-name-bad-characters": "tool-name?",
  "prompt-content-string": "result-shape",
  "prompt-error": "prompt-error?",
  "completion-error": "completion-error?",
  "log-level": "log-level?",
  "listed-not-served": "listed-not-served?",
  "missing-resource": "missing-resource unknown-resource?",
  "missing-result-type": "result-type",
  "unknown-result-type": "unknown-result-type",
  "missing-cache-fields": "cache-fields",
  "missing-meta-wrong-code": "missing-meta-wrong-code",
  "unsupported-version-as-internal": "unsupported-version",
  "legacy-only probe-under-other-id": "probe-mishandled? response-id",
  "modern-only versions-not-named": "versions-not-named?",
  "server-info": "server-info?",
  "extension-name": "extension-name",
  "cache-scope": "cache-scope",
  "header-mark": "header-mark",
  "notification-not-202": "notification-not-202",
  "streams request-stream-202": "request-stream-202",
  "wrong-type": "response-content-type",
  "origin-not-validated": "origin-not-validated",
  "origin-compared-to-host": "origin-compared-to-host",
  "get-not-405": "get-not-405",
  "modern-only get-not-405": "old-http-not-refused?",
  "stale-session-not-404": "stale-session-not-404",
  "session-missing": "session-missing?",
  "session-id": "session-id",
  "session-id-guessable": "session-id-guessable?",
  "version-header-on-initialize": "version-header-on-initialize",
  "version-header-ignored": "version-header-ignored",
  "required-header-not-enforced": "required-header-not-enforced",
  "header-not-decoded": "header-not-decoded",
  "error-status": "error-status",
  "stream-buffering": "stream-buffering?",
  "streams stream-not-primed": "stream-not-primed?",
  "streams event-id-reused": "event-id-reused",
  protected: "unauthorized",
  "protected no-metadata": "auth-metadata? unauthorized",
  "locked-calls": "",
  "legacy-only rate-limited": "rate-limited?",
  redirects: "no-opening",
};

const WHEN_CALLED = {
  "": "",
  "output-schema-unfulfilled": "structured-output",
  "output-schema-broken": "output-schema-unfulfilled",
  "structured-content-array": "output-schema-unfulfilled result-shape",
  "structured-without-text": "structured-without-text?",
  "result-without-content": "result-shape structured-without-text?",
  "failure-without-iserror": "tool-failure?",
  "tool-failure-as-rpc-error": "tool-failure?",
  "arguments-not-validated": "arguments-not-validated",
};

test.concurrent.each(Object.entries(ON_STDIO))("stdio: [%s] gives [%s]", async (faults, rules) => {
  expect(verdict(await overStdio(faults))).toBe(rules);
});

test.each(Object.entries(ON_HTTP))("HTTP: [%s] gives [%s]", async (faults, rules) => {
  expect(verdict(await overHttp(faults))).toBe(rules);
});

test.each(Object.entries(WHEN_CALLED))("--call: [%s] gives [%s]", async (faults, rules) => {
  const calls = [1, "one"].map((n) => ({ name: "count", arguments: { n } }));
  expect(verdict(await overHttp(faults, { calls }))).toBe(rules);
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
      new Set(["mcplab_doctor_no_such_thing"]),
    );
    expect(sessions.size).toBe(0);
  });

  test("a token is sent, and stays out of the report", async () => {
    const { findings } = await overHttp(
      "protected get-not-405",
      {},
      { authorization: "Bearer s3cret" },
    );
    expect(verdict({ findings })).toBe("get-not-405");
    expect(JSON.stringify(findings)).not.toContain("s3cret");
  });
});
