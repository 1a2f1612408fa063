import { WIRE_RULES, type WireRuleId } from "../../../engine/wire/rules.ts";
import { CONFIG_RULES } from "./config.ts";
import { PROTOCOL_RULES } from "./protocol.ts";
import type { DoctorRule } from "./rule.ts";
import { HTTP_RULES, STDIO_RULES } from "./transport.ts";

/** The lab that teaches each of the wire rules, which the labs' own checks apply too. */
const WIRE_LABS: Record<WireRuleId, string> = {
  "not-a-message": "stdio",
  envelope: "json-rpc",
  "request-id": "json-rpc",
  "id-reuse": "client",
  "notification-id": "json-rpc",
  "reply-to-notification": "server",
  "response-id": "json-rpc",
  "response-shape": "json-rpc",
  "error-shape": "json-rpc",
  "params-shape": "json-rpc",
  "result-shape": "server",
  "meta-key": "stateless",
  "undeclared-capability": "server",
  "structured-output": "server",
  "progress-token": "long-calls",
  "progress-rises": "long-calls",
  "tool-name": "server",
  "request-meta": "stateless",
  "result-type": "stateless",
  "cache-fields": "stateless",
  "retired-code": "stateless",
  "server-request": "round-trips",
  "subscription-id": "stateless",
  "subscription-order": "stateless",
  "subscription-filter": "stateless",
  "log-unasked": "stateless",
  "input-required": "round-trips",
};

const wireRules = Object.fromEntries(
  Object.entries(WIRE_RULES).map(([id, rule]) => [
    id,
    { ...rule, lab: WIRE_LABS[id as WireRuleId] },
  ]),
) as Record<WireRuleId, DoctorRule>;

export const RULES = {
  ...wireRules,
  ...PROTOCOL_RULES,
  ...STDIO_RULES,
  ...HTTP_RULES,
  ...CONFIG_RULES,
};

export type RuleId = keyof typeof RULES;
