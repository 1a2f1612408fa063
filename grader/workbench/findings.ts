// A rule that a server or a config file can break, and the finding that says that it has.

import type { Entry } from "../engine/converse/transcript.ts";
import { SPECIFICATION } from "../engine/course/rules.ts";
import type { Json } from "../engine/wire/json.ts";
import { WIRE_RULES, type WireRule, type WireRuleId } from "../engine/wire/rules.ts";

export type Level = WireRule["level"] | "advice";

type Source = Omit<WireRule, "level">;

/** What shows a mistake. A Reply will do. */
export interface Evidence {
  exchange?: Entry[];
  /** Messages that this finding explains better than a wire rule does. */
  explains?: Json[];
  /** Where the facts prove more or less than the rule's usual level. */
  level?: Level;
  /** A place in a config file. */
  location?: string;
}

export interface Finding extends Evidence, Source {
  rule: string;
  level: Level;
  message: string;
  /** The id of the lab that teaches the rule. */
  lab: string;
  /** The server's name in a config file. */
  server?: string;
  /** The SDK that does this by itself, so that the author cannot mend it. */
  sdk?: string;
  /** How many further violations of this rule are left out. */
  more?: number;
}

/** Call a rule to say that it is broken. */
export type Rule = (message: string, evidence?: Evidence) => Finding;

/** Every rule that has been declared, for the manual. */
export const DECLARED_RULES: Rule[] = [];

/** `link` is a page of the specification, such as "2025-11-25/basic/index#requests", or a URL. */
type DeclareRule = (id: string, lab: string, source: { says: string; link: string }) => Rule;

/** For a MUST, and for whatever keeps a server from being used at all. */
export const errorRule = declaring("error");

/** For a SHOULD, and for what is legal but known to break clients. */
export const warningRule = declaring("warning");

/** For what would serve more hosts, or serve a model better. It is shown apart, and not counted. */
export const adviceRule = declaring("advice");

function declaring(level: Level): DeclareRule {
  return (id, lab, { says, link }) => {
    const url = link.startsWith("https://") ? link : `${SPECIFICATION}/${link}`;
    const rule = ruleOf(id, lab, { says, url, level });
    DECLARED_RULES.push(rule);
    return rule;
  };
}

/** One of the rules that hold for every message, and that the labs' own checks apply too. */
export function wireRule(id: WireRuleId): Rule {
  return ruleOf(id, WIRE_LABS[id], WIRE_RULES[id]);
}

function ruleOf(
  rule: string,
  lab: string,
  { says, url, level: usual }: Source & { level: Level },
): Rule {
  return (message, { level = usual, exchange, explains, location } = {}) => {
    return { rule, level, message, says, url, lab, exchange, explains, location };
  };
}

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
