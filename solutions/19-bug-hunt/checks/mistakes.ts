import type { Mistake } from "../../../tests/support/code.ts";

const file = "wire-tests.ts";
const PASSED = /made this bug show, in the conversation above, and passed/;
const UNSEEN = /None of your tests made this bug show/;

/** A test that is too weak: `from` becomes `to`, and these bugs get away. */
function weak(slug: string, from: string, to: string, says: RegExp, ...fails: string[]): Mistake {
  return { slug, file, from, to, fails, says };
}

/** A test that is too strict: it is void, and these bugs get away with it. */
function strict(slug: string, from: string, to: string, ...lost: string[]): Mistake {
  const says = /is void: it fails on the correct server above/;
  return { slug, file, from, to, fails: ["no-false-alarm", ...lost], says };
}

export default [
  weak(
    "silence-not-asserted",
    "assert.deepEqual(idsAnswered(messages), [1]);",
    "",
    PASSED,
    "reply-to-notification",
  ),
  weak(
    "ordinary-ids-only",
    '[0, "seven"]',
    "[7]",
    UNSEEN,
    "id-zero-as-missing",
    "string-id-rejected",
  ),
  weak(
    "any-error-will-do",
    'assert.equal((await server.ask("no/such_method")).error?.code, -32601)',
    'await server.ask("no/such_method")',
    PASSED,
    "one-error-code-for-all",
  ),
  weak(
    "params-always-sent",
    'request(1, "tools/list")',
    'request(1, "tools/list", {})',
    UNSEEN,
    "optional-params-required",
  ),
  weak(
    "raw-lines-not-read",
    "of server.lines)",
    "of [])",
    PASSED,
    "stdout-logging",
    "debug-print-left-in",
  ),
  weak("no-dot-dot", "/srv/notes/../keys.txt", "/srv/keys.txt", UNSEEN, "path-checked-unresolved"),
  weak("nothing-to-convert", '{ a: "6", b: 3 }', "{}", UNSEEN, "arguments-not-validated"),
  {
    ...weak(
      "no-error-provoked",
      'await server.ask("no/such_method");',
      "",
      UNSEEN,
      "pretty-printed-json",
    ),
    also: [
      { file, from: '(await server.ask("no/such_method")).error?.code', to: "-32601" },
      {
        file,
        from: '(await server.ask("tools/list", { cursor: "made up" })).error?.code',
        to: "-32602",
      },
      { file, from: '(await server.call("no_such_tool")).error?.code', to: "-32602" },
      { file, from: '{ a: "6", b: 3 }', to: "{ a: 6, b: 0 }" },
      { file, from: '"{ not json"', to: "" },
    ],
  },
  weak(
    "newest-version-only",
    '"2025-06-18")).protocolVersion, "2025-06-18"',
    '"2025-11-25")).protocolVersion, "2025-11-25"',
    UNSEEN,
    "version-hardcoded",
  ),
  weak("prompts-forgotten", '["tools", "prompts"]', '["tools"]', PASSED, "capability-not-declared"),
  weak(
    "null-taken-for-absent",
    ".at(-1).nextCursor, undefined",
    ".at(-1).nextCursor ?? undefined, undefined",
    PASSED,
    "next-cursor-null",
  ),
  weak(
    "no-cursor-made-up",
    '(await server.ask("tools/list", { cursor: "made up" })).error?.code',
    "-32602",
    UNSEEN,
    "bad-cursor-accepted",
  ),
  weak(
    "first-page-only",
    "(await toolPages(server)).flatMap",
    "(await toolPages(server)).slice(0, 1).flatMap",
    PASSED,
    "input-schema-not-object",
    "tool-name-bad-characters",
  ),
  weak(
    "content-not-looked-at",
    "assert.ok(Array.isArray(result.content));",
    "",
    PASSED,
    "result-without-content",
  ),
  weak(
    "structure-not-looked-at",
    "assert.equal(result.structuredContent?.quotient, 2);",
    "",
    PASSED,
    "output-schema-unfulfilled",
  ),
  weak(
    "tool-never-fails",
    "{ a: 1, b: 0 })).result?.isError, true",
    "{ a: 1, b: 1 })).error, undefined",
    UNSEEN,
    "failure-without-iserror",
    "tool-failure-as-rpc-error",
  ),
  weak(
    "no-tool-made-up",
    '(await server.call("no_such_tool")).error?.code',
    "-32602",
    UNSEEN,
    "unknown-tool-as-result",
  ),
  weak(
    "no-sibling-folder",
    "/srv/notes-private/diary.txt",
    "../keys.txt",
    UNSEEN,
    "path-prefix-check",
  ),
  weak(
    "any-content-will-do",
    'assert.equal(typeof content.type, "string")',
    "assert.ok(content)",
    PASSED,
    "prompt-content-string",
  ),
  weak(
    "progress-not-looked-at",
    'method === "notifications/progress"',
    'method === "progress"',
    PASSED,
    "progress-token-invented",
    "progress-after-finish",
  ),
  weak(
    "nothing-cancelled-late",
    "await server.exchange(cancel(1));",
    "",
    UNSEEN,
    "crash-on-cancel",
  ),

  strict(
    "parse-error-demanded",
    'await server.exchange("{ not json");',
    'assert.equal((await server.exchange("{ not json")).length, 1);',
    "crash-on-bad-json",
  ),
  strict(
    "list-changed-demanded",
    "capabilities.tools.listChanged === true",
    "true",
    "list-changed-never-sent",
    "list-changed-undeclared",
  ),
  strict(
    "one-refusal-demanded",
    "result?.isError || error?.code === -32602",
    "result?.isError",
    "arguments-not-validated",
  ),
  strict(
    "logs-taken-for-responses",
    "responses(await server.exchange(backup(), cancel(1)))",
    "await server.exchange(backup(), cancel(1))",
    "reply-after-cancel",
  ),
] satisfies Mistake[];
