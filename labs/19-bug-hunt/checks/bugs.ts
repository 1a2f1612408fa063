// The planted bugs. Each is one point, for catching all of its variants in variants.ts.

import { brief, type Check, jsonRpc, legacy } from "../../../grader/author.ts";

export interface Bug {
  /** The label of the TODO whose tests should catch it. */
  todo: string;
  /** Finishes the sentence "Catches a server that ...". */
  symptom: string;
  category: Check["category"];
  rule: Check["rule"];
  nudge: string;
  outline: string;
}

const TOOL_ERRORS = "server/tools#error-handling";
const PROGRESS = "basic/utilities/progress#behavior-requirements";
const ONE_PER_LINE = legacy("basic/transports#stdio", "stdout holds only messages, one per line.");
const REQUEST_ID = legacy("basic/index#requests", "Any string or integer is a valid id.");
const OWN_FAILURE = legacy(TOOL_ERRORS, "A tool's own failure is a result with isError.");

export const BUGS = {
  "reply-to-notification": {
    todo: "1",
    symptom: "answers a notification",
    category: "wire-fidelity",
    rule: legacy("basic/index#notifications", "A notification gets no response."),
    nudge: "Known and unknown notifications take different paths through a server.",
    outline: "Send a known notification and a made-up one. Assert that no response comes.",
  },
  "id-zero-as-missing": {
    todo: "1",
    symptom: "loses a request with a certain id",
    category: "wire-fidelity",
    rule: REQUEST_ID,
    nudge: "Which integer fails the test `if (id)`?",
    outline: "Send ping with the id 0. Assert that a result comes with that id.",
  },
  "string-id-rejected": {
    todo: "1",
    symptom: "refuses a kind of id",
    category: "wire-fidelity",
    rule: REQUEST_ID,
    nudge: "Not every client counts its requests.",
    outline: "Send ping with a string id. Assert that a result comes with that id.",
  },
  "one-error-code-for-all": {
    todo: "1",
    symptom: "gives an unknown method the wrong code",
    category: "error-codes",
    rule: jsonRpc("error_object", "An unknown method gets -32601."),
    nudge: "That some error came is not enough.",
    outline: "Ask for a made-up method. Assert that error.code is -32601.",
  },
  "optional-params-required": {
    todo: "1",
    symptom: "demands params that are optional",
    category: "wire-fidelity",
    rule: legacy("schema#listtoolsrequest", "A list request needs no params."),
    nudge: "`ask` always sends params, if only `{}`.",
    outline: 'Exchange request(1, "tools/list"). Assert that the response has a result.',
  },
  "stdout-logging": {
    todo: "2",
    symptom: "logs to stdout",
    category: "transport",
    rule: ONE_PER_LINE,
    nudge: "It logs on only one path.",
    outline: "List, call a tool and provoke an error. Then assert that all server.lines parse.",
  },
  "debug-print-left-in": {
    todo: "2",
    symptom: "has a debug print left in one handler",
    category: "transport",
    rule: ONE_PER_LINE,
    nudge: "Its tools are clean. What else does it serve?",
    outline: 'Get greet with a name. Then assert that each of server.lines has jsonrpc "2.0".',
  },
  "pretty-printed-json": {
    todo: "2",
    symptom: "writes its errors in the wrong form",
    category: "transport",
    rule: ONE_PER_LINE,
    nudge: "Its errors are written by other code than its results.",
    outline: 'Provoke an error. Then assert that each of server.lines has jsonrpc "2.0".',
  },
  "crash-on-bad-json": {
    todo: "2",
    symptom: "dies of a line that is not JSON",
    category: "transport",
    rule: brief("A line that is not JSON does not stop the server."),
    nudge: "Silence about that line is allowed. Silence ever after is not.",
    outline: "Exchange a string that is no JSON. Then assert that ping gets a result.",
  },
  "version-hardcoded": {
    todo: "3",
    symptom: "ignores the version that was asked for",
    category: "lifecycle",
    rule: legacy("basic/lifecycle#version-negotiation", "A version that it speaks is echoed."),
    nudge: "Asking for its newest version shows nothing.",
    outline: 'Assert that handshake("2025-06-18") gives that protocolVersion.',
  },
  "capability-not-declared": {
    todo: "3",
    symptom: "serves a feature that it did not declare",
    category: "lifecycle",
    rule: legacy("server/prompts#capabilities", "A server declares each feature that it has."),
    nudge: "These servers have more than tools.",
    outline: "Assert that the capabilities have both tools and prompts.",
  },
  "next-cursor-null": {
    todo: "4",
    symptom: "gives a nextCursor that is no string",
    category: "primitives",
    rule: legacy("schema#listtoolsresult", "nextCursor is a string, or it is left out."),
    nudge: "`while (cursor)` forgives what a validating client does not.",
    outline: "Walk through tools/list. Assert that each nextCursor is a string or undefined.",
  },
  "bad-cursor-accepted": {
    todo: "4",
    symptom: "does not give -32602 for a made-up cursor",
    category: "error-codes",
    rule: legacy("server/utilities/pagination#error-handling", "A bad cursor gets -32602."),
    nudge: "What if the cursor is your own invention?",
    outline: "Ask for tools/list with a made-up cursor. Assert that error.code is -32602.",
  },
  "input-schema-not-object": {
    todo: "4",
    symptom: "lists a tool with a bad inputSchema",
    category: "primitives",
    rule: legacy("schema#tool", 'Every inputSchema has the type "object".'),
    nudge: "It is a tool of the server's own, on any page.",
    outline: 'For each tool on every page, assert that inputSchema.type is "object".',
  },
  "tool-name-bad-characters": {
    todo: "4",
    symptom: "lists a tool under a name that hosts refuse",
    category: "primitives",
    rule: legacy("server/tools#tool-names", "A name is 1 to 128 letters, digits, _, - and dots."),
    nudge: "The tool may be on any page. Length counts too.",
    outline: "For each tool on every page, match its name against the whole rule.",
  },
  "list-changed-never-sent": {
    todo: "4",
    symptom: "promises list_changed and sends none",
    category: "list-changed",
    rule: legacy(
      "server/tools#list-changed-notification",
      "With listChanged, it announces changes.",
    ),
    nudge: "Only a server that declared listChanged owes you the notification.",
    outline: "Exchange a call of install. If listChanged is true, assert that list_changed came.",
  },
  "list-changed-undeclared": {
    todo: "4",
    symptom: "sends list_changed without declaring it",
    category: "list-changed",
    rule: legacy("basic/lifecycle#operation", "Only declared capabilities are used."),
    nudge: "A promise not made can be broken too.",
    outline: "Exchange a call of install. Unless listChanged is true, assert that none came.",
  },
  "output-schema-unfulfilled": {
    todo: "5",
    symptom: "ignores its own outputSchema",
    category: "primitives",
    rule: legacy("server/tools#output-schema", "An outputSchema calls for structuredContent."),
    nudge: "The right number in a text block is not what divide promised.",
    outline: "Divide 6 by 3. Assert that structuredContent.quotient is 2.",
  },
  "result-without-content": {
    todo: "5",
    symptom: "gives a tool's result no content array",
    category: "primitives",
    rule: legacy("schema#calltoolresult", "Every tool result has a content array."),
    nudge: "Structured data does not take the place of anything.",
    outline: "Divide 6 by 3. Assert that result.content is an array.",
  },
  "failure-without-iserror": {
    todo: "5",
    symptom: "makes a failure look like a success",
    category: "error-codes",
    rule: OWN_FAILURE,
    nudge: "Make a tool fail although its arguments fit the schema.",
    outline: "Divide by 0. Assert that result.isError is true.",
  },
  "tool-failure-as-rpc-error": {
    todo: "5",
    symptom: "hides a tool's failure from the model",
    category: "error-codes",
    rule: OWN_FAILURE,
    nudge: "A JSON-RPC error is for the client. The model reads results.",
    outline: "Divide by 0. Assert that there is a result, and that it has isError.",
  },
  "unknown-tool-as-result": {
    todo: "5",
    symptom: "does not give -32602 for a tool that does not exist",
    category: "error-codes",
    rule: legacy(TOOL_ERRORS, "An unknown tool is a JSON-RPC error, -32602."),
    nudge: "No tool ran, so no tool failed.",
    outline: "Call a made-up tool. Assert that error.code is -32602.",
  },
  "arguments-not-validated": {
    todo: "5",
    symptom: "does not refuse arguments that break the schema",
    category: "security",
    rule: legacy("server/tools#security-considerations", "A server validates every input."),
    nudge: "It converts what it can. And correct servers refuse in two ways: accept both.",
    outline: 'Call divide with a: "6" and b: 3. Assert isError, or the error -32602.',
  },
  "path-prefix-check": {
    todo: "5",
    symptom: "reads a file outside its folder",
    category: "security",
    rule: brief("read_note reads nothing outside /srv/notes."),
    nudge: 'Which path passes `path.startsWith("/srv/notes")` and should not?',
    outline: "Read /srv/notes-private/diary.txt. Assert that the result has isError.",
  },
  "path-checked-unresolved": {
    todo: "5",
    symptom: "can be led out of its folder",
    category: "security",
    rule: brief("read_note reads nothing outside /srv/notes."),
    nudge: "A path may start in the folder, and end somewhere else.",
    outline: "Read /srv/notes/../keys.txt. Assert that the result has isError.",
  },
  "prompt-content-string": {
    todo: "5",
    symptom: "gives a prompt's message the wrong shape",
    category: "primitives",
    rule: legacy("server/prompts#promptmessage", "A message's content is one typed block."),
    nudge: "Some model APIs take a bare string there. MCP does not.",
    outline: "Get greet with a name. Assert that each message has content.type.",
  },
  "progress-token-invented": {
    todo: "6",
    symptom: "reports progress under a token of its own",
    category: "wire-fidelity",
    rule: legacy(PROGRESS, "Progress is sent only under the token of the request."),
    nudge: "What may come back if you send a token? And if you send none?",
    outline: "Call backup with a token and without. Assert that all progress has a token you sent.",
  },
  "progress-after-finish": {
    todo: "6",
    symptom: "reports progress after it has answered",
    category: "wire-fidelity",
    rule: legacy(PROGRESS, "Progress stops when the request is complete."),
    nudge: "The token is right. Look at the order.",
    outline:
      "Exchange a call of backup with a token. Assert that no progress follows the response.",
  },
  "reply-after-cancel": {
    todo: "6",
    symptom: "answers a call that was cancelled",
    category: "lifecycle",
    rule: legacy(
      "basic/utilities/cancellation#behavior-requirements",
      "A cancelled request is not answered.",
    ),
    nudge: "The call must still be running when the cancellation is read.",
    outline: "Send backup and its cancellation in one exchange. Assert that no response came.",
  },
  "crash-on-cancel": {
    todo: "6",
    symptom: "dies of a cancellation",
    category: "lifecycle",
    rule: legacy(
      "basic/utilities/cancellation#error-handling",
      "A cancellation of nothing is ignored.",
    ),
    nudge: "It copes as long as there is something to cancel.",
    outline: "Cancel an id that is not running. Then assert that ping gets a result.",
  },
} satisfies Record<string, Bug>;

export type BugId = keyof typeof BUGS;

export const BUG_IDS = Object.keys(BUGS) as BugId[];
