import type { Rule } from "../course/lab.ts";
import { legacy, modern } from "../course/rules.ts";

export interface WireRule extends Required<Rule> {
  /** "error" for a MUST, "warning" for a SHOULD. */
  level: "error" | "warning";
}

const must = (rule: Required<Rule>): WireRule => ({ ...rule, level: "error" });
const should = (rule: Required<Rule>): WireRule => ({ ...rule, level: "warning" });

/** Every rule that holds for any message, whatever a check is about. */
export const WIRE_RULES = {
  "not-a-message": must(
    legacy(
      "basic/transports#stdio",
      "Only JSON-RPC messages go on the wire, one per line or body.",
    ),
  ),
  envelope: must(legacy("basic/index#messages", 'A message is one object with jsonrpc "2.0".')),
  "request-id": must(legacy("basic/index#requests", "A request's id is a string or an integer.")),
  "id-reuse": must(legacy("basic/index#requests", "A sender does not use a request id twice.")),
  "notification-id": must(legacy("basic/index#notifications", "A notification has no id.")),
  "reply-to-notification": must(
    legacy("basic/index#notifications", "A notification gets no response."),
  ),
  "response-id": must(
    legacy("basic/index#responses", "A response repeats the id of an unanswered request."),
  ),
  "response-shape": must(
    legacy("basic/index#responses", "A response has a result object or an error, never both."),
  ),
  "error-shape": must(
    legacy("basic/index#error-responses", "An error has an integer code and a message."),
  ),
  "params-shape": must(legacy("schema", "Params are an object with the method's required fields.")),
  "result-shape": must(legacy("schema", "A result has the fields that its method requires.")),
  "meta-key": must(
    legacy("basic/index#meta", "A key of _meta is an optional dotted prefix with a /, and a name."),
  ),
  "undeclared-capability": must(
    legacy("basic/lifecycle#operation", "Each side uses only the capabilities that were declared."),
  ),
  "structured-output": must(
    legacy("server/tools#output-schema", "A tool with an outputSchema returns structuredContent."),
  ),
  "progress-token": must(
    legacy(
      "basic/utilities/progress#behavior-requirements",
      "Progress is sent only under the token of a request that is still running.",
    ),
  ),
  "progress-rises": must(
    legacy("basic/utilities/progress#progress-flow", "Progress rises with every notification."),
  ),
  "tool-name": should(
    legacy("server/tools#tool-names", "A tool's name is 1 to 128 letters, digits, _, - and dots."),
  ),
  "request-meta": must(
    modern("basic/index#meta", "Every request carries its version and capabilities in _meta."),
  ),
  "result-type": must(modern("basic/index#resulttype", "Every result has a resultType.")),
  "cache-fields": must(
    modern(
      "server/utilities/caching#cacheable-results",
      "A cacheable result has ttlMs and cacheScope.",
    ),
  ),
  "retired-code": must(
    modern("basic/index#error-codes", "Retired and reserved error codes are not sent."),
  ),
  "server-request": must(
    modern("basic/patterns/mrtr", "A server sends no requests; it answers input_required."),
  ),
  "subscription-id": must(
    modern(
      "basic/patterns/subscriptions#receiving-notifications",
      "A change notification carries the id of the listen request that asked for it.",
    ),
  ),
  "subscription-order": must(
    modern("basic/patterns/subscriptions#acknowledgment", "A subscription is acknowledged first."),
  ),
  "subscription-filter": must(
    modern(
      "basic/patterns/subscriptions#opening-a-stream",
      "A subscription carries only the kinds of notification that it asked for.",
    ),
  ),
  "log-unasked": must(
    modern(
      "server/utilities/logging#per-request-log-level",
      "Log messages are sent only for a request that names a logLevel.",
    ),
  ),
  "input-required": must(
    modern(
      "basic/patterns/mrtr#server-requirements-basic-workflow",
      "input_required answers a call, get or read, and asks only for what the client declared.",
    ),
  ),
} satisfies Record<string, WireRule>;

export type WireRuleId = keyof typeof WIRE_RULES;

export interface Finding {
  rule: WireRuleId;
  level: WireRule["level"];
  message: string;
}

export function finding(rule: WireRuleId, message: string): Finding {
  return { rule, level: WIRE_RULES[rule].level, message };
}
