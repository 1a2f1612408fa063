// The ways in which each bug is planted. A test that is weaker than its promise misses one of them.

import type { BugVariant } from "../../../grader/author.ts";
import { BUG_IDS, type BugId } from "./bugs.ts";
import type { Trait } from "./styles.ts";

/** One faulty server. What `where`, `code`, `id` and `value` mean is up to the code of its bug. */
export interface Variant extends BugVariant<Trait> {
  bug: BugId;
  where?: string;
  /** It answers with this error. */
  code?: number;
  /** It answers under this id. */
  id?: string | null;
  /** What it writes in place of the right value. */
  value?: unknown;
}

type Way = Omit<Variant, "bug">;

const codes = (...codes: number[]): Way[] =>
  codes.map((code) => ({ does: `answers with the error ${code}`, code }));
const needing = (needs: Way["needs"], ways: Way[]): Way[] =>
  ways.map((way) => ({ ...way, needs: { ...needs, ...way.needs } }));
const SILENCE = { does: "gives no response at all" };

/** A bug that is not listed has one way. */
const WAYS: Partial<Record<BugId, Way[]>> = {
  "reply-to-notification": [
    { does: "answers an unknown notification, with the id null", code: -32601, id: null },
    { does: "answers an unknown notification, with no id", code: -32601 },
    { does: "gives a result for a notification that it knows", where: "known", value: {} },
  ],
  "id-zero-as-missing": [
    SILENCE,
    { does: "answers the id 0 under the id null", id: null },
    { does: 'answers the id 0 under the id "0"', id: "0" },
    ...codes(-32600),
  ],
  "string-id-rejected": [...codes(-32600), { does: "answers it under the id null", id: null }],
  "one-error-code-for-all": [
    ...codes(-32603, -32602, -32600),
    { does: "gives an empty result", value: {} },
    SILENCE,
  ],
  "optional-params-required": [...codes(-32602), SILENCE],
  "stdout-logging": [
    { does: "logs when it runs a tool", where: "tool", value: "Running a tool" },
    { does: "logs when it gives a list", where: "list", value: "{ listing: true }" },
    { does: "logs when something fails", where: "error", value: "[error] That went wrong" },
    { does: "logs before its first response", where: "start", value: "Server started" },
  ],
  "debug-print-left-in": [
    { does: "prints words for its prompt", value: "Filling in greet" },
    { does: "prints JSON that is no JSON-RPC message", value: '{"level":"debug","id":7}' },
    { does: "prints a number", value: "42" },
    { does: "prints an empty line", value: "" },
  ],
  "pretty-printed-json": [
    { does: "spreads an error over several lines", where: "lines" },
    { does: 'leaves "jsonrpc" out when something fails' },
    { does: 'writes "jsonrpc": 2 when something fails', value: 2 },
  ],
  "crash-on-bad-json": [
    { does: "stops without an answer", needs: { complains: false } },
    { does: "answers with -32700, and then stops", needs: { complains: true } },
  ],
  "version-hardcoded": [{ does: "answers with its newest version" }, ...codes(-32602)],
  "capability-not-declared": [
    { does: "does not declare its prompts", where: "prompts" },
    { does: "does not declare its tools", where: "tools", needs: { announces: false } },
  ],
  "next-cursor-null": needing({ pages: true }, [
    { does: "has the cursor null on its last page", where: "last", value: null },
    { does: "has a number as a cursor" },
  ]),
  "bad-cursor-accepted": [
    { does: "gives its first page", where: "first" },
    { does: "gives an empty page", value: { tools: [] } },
    ...codes(-32603, -32600),
  ],
  "input-schema-not-object": needing({ pages: true }, [
    { does: "has a schema with no type on its last page", where: "last", value: {} },
    { does: 'has a schema of the type "array"', where: "middle", value: { type: "array" } },
    { does: "has no inputSchema on its first tool", where: "first" },
  ]),
  "tool-name-bad-characters": needing({ pages: true }, [
    { does: "has a name with a space on its last page", where: "last", value: "Self test" },
    { does: "has a name with a slash on its first page", where: "first", value: "self/test" },
    { does: "has a name with a colon on a middle page", where: "middle", value: "self:test" },
    { does: "has a name of 129 characters", where: "last", value: "x".repeat(129) },
    { does: "has an empty name", where: "last", value: "" },
  ]),
  "list-changed-never-sent": needing({ announces: true }, [
    { does: "sends no notification" },
    { does: "announces the wrong list", value: "notifications/prompts/list_changed" },
  ]),
  "list-changed-undeclared": needing({ announces: false }, [
    { does: "leaves listChanged out, and announces", needs: { elaborates: false } },
    { does: "declares listChanged as false, and announces", needs: { elaborates: true } },
  ]),
  "output-schema-unfulfilled": [
    { does: "gives no structuredContent" },
    { does: "gives structuredContent with no quotient", value: { done: true } },
  ],
  "result-without-content": [
    { does: "gives no content" },
    { does: "gives a string as content", value: "Done" },
    { does: "gives one block as content, in no array", value: { type: "text", text: "Done" } },
  ],
  "failure-without-iserror": [
    { does: "leaves isError out", needs: { elaborates: false } },
    { does: "gives isError as false", needs: { elaborates: true } },
  ],
  "tool-failure-as-rpc-error": codes(-32603, -32602),
  "unknown-tool-as-result": [
    { does: "gives a result with isError", value: { content: [], isError: true } },
    ...codes(-32601, -32603),
  ],
  "arguments-not-validated": [{ does: "converts what it can", where: "converts" }, SILENCE],
  "prompt-content-string": [
    { does: "gives a string as content", value: "Hello" },
    { does: "gives an array of blocks as content", value: [{ type: "text", text: "Hello" }] },
    ...needing({ elaborates: true }, [
      { does: "has no type in its first message", where: "first", value: { text: "Hello" } },
      { does: "has no type in its last message", where: "last", value: { text: "Hello" } },
    ]),
  ],
  "progress-token-invented": needing({ reports: true }, [
    { does: "makes up a token if the request has none", where: "unasked", value: "job-1" },
    { does: "reports with no token if the request has none", where: "unasked" },
    { does: "puts its own token in its last report", where: "last", value: "job-1" },
  ]),
  "progress-after-finish": [{ needs: { reports: true } }],
  "reply-after-cancel": [{ does: "gives the result all the same" }, ...codes(-32800)],
};

export const VARIANTS: Variant[] = BUG_IDS.flatMap((bug) =>
  (WAYS[bug] ?? [{}]).map((way) => ({ bug, ...way })),
);
