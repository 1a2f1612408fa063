// What doctor finds out. Both of its reports are functions of this.

import type { Json } from "../../engine/wire/json.ts";
import type { Finding } from "../findings.ts";

export const RESULT_FORMAT = 1;

/** How a list compares with the claim, in the words of the lab "surface". */
export type Standing = "backed" | "empty" | "broken" | "undeclared" | "absent";

export interface ListSummary {
  claimed: boolean;
  standing: Standing;
  names: string[];
}

export interface Surface {
  /** The server's name in a config file. */
  server?: string;
  protocolVersion: string;
  serverInfo?: Json;
  /** Its capabilities as dotted paths: "tools", "tools.listChanged". */
  claims: string[];
  lists: Record<string, ListSummary>;
}

export interface DoctorResult {
  format: typeof RESULT_FORMAT;
  surfaces: Surface[];
  /** Errors and warnings. */
  findings: Finding[];
  advice: Finding[];
  /** Errors and warnings that are the doing of a known SDK. They do not fail the run. */
  sdkDefaults: Finding[];
  /** What was assumed or left out. */
  notes: string[];
}

const SHOWN_PER_RULE = 4;

/** Errors first, each mistake once, and only the first few of a kind. */
export function condense(findings: Finding[], shownPerRule = SHOWN_PER_RULE): Finding[] {
  const kinds = new Map<string, Map<string, Finding>>();
  for (const finding of findings) {
    const key = `${finding.level} ${finding.rule}`;
    const kind = kinds.get(key) ?? new Map<string, Finding>();
    if (!kind.has(finding.message)) kind.set(finding.message, finding);
    kinds.set(key, kind);
  }
  const shown = [...kinds.values()].flatMap((kind) => {
    const first = [...kind.values()].slice(0, shownPerRule);
    const more = kind.size - first.length;
    return first.map((each) => (more > 0 && each === first.at(-1) ? { ...each, more } : each));
  });
  return errorsFirst(shown);
}

export function isAdvice({ level }: Finding): boolean {
  return level === "advice";
}

export function errorsFirst(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => Number(b.level === "error") - Number(a.level === "error"));
}
