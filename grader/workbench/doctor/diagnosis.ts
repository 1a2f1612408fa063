// What doctor finds out. Both of its reports are functions of this.

import type { Entry } from "../../engine/converse/transcript.ts";
import type { Json } from "../../engine/wire/json.ts";
import { RULES, type RuleId } from "./rules/all.ts";
import type { DoctorRule } from "./rules/rule.ts";

export const DIAGNOSIS_FORMAT = 1;

export interface Finding extends DoctorRule {
  rule: RuleId;
  message: string;
  exchange?: Entry[];
  /** The server's name in a config file. */
  server?: string;
  /** A place in a config file. */
  location?: string;
  /** How many further violations of this rule are left out. */
  more?: number;
}

/** How a list compares with the claim, in the words of the lab "surface". */
export type Standing = "backed" | "empty" | "broken" | "undeclared" | "absent";

export interface Surface {
  /** The server's name in a config file. */
  server?: string;
  protocolVersion: string;
  serverInfo?: Json;
  /** Its capabilities as dotted paths: "tools", "tools.listChanged". */
  claims: string[];
  lists: Record<string, { claimed: boolean; standing: Standing; names: string[] }>;
}

export interface Diagnosis {
  format: typeof DIAGNOSIS_FORMAT;
  surfaces: Surface[];
  findings: Finding[];
  /** What was assumed or left out. */
  notes: string[];
}

const SHOWN_PER_RULE = 4;

export function found(rule: RuleId, message: string, details: Partial<Finding> = {}): Finding {
  const { level, ...source } = RULES[rule];
  return { rule, level: details.level ?? level, message, ...source, ...details };
}

/** Errors first, each mistake once, and only the first few of a kind. */
export function condense(findings: Finding[]): Finding[] {
  const kinds = new Map<string, Map<string, Finding>>();
  for (const finding of findings) {
    const key = `${finding.level} ${finding.rule}`;
    const kind = kinds.get(key) ?? new Map<string, Finding>();
    if (!kind.has(finding.message)) kind.set(finding.message, finding);
    kinds.set(key, kind);
  }
  const shown = [...kinds.values()].flatMap((kind) => {
    const first = [...kind.values()].slice(0, SHOWN_PER_RULE);
    const more = kind.size - first.length;
    return first.map((each) => (more > 0 && each === first.at(-1) ? { ...each, more } : each));
  });
  return errorsFirst(shown);
}

export function errorsFirst(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => Number(b.level === "error") - Number(a.level === "error"));
}
