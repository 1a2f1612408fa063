import type { Rule } from "../../../engine/course/lab.ts";
import type { WireRule } from "../../../engine/wire/rules.ts";

export type Level = WireRule["level"];

export interface DoctorRule extends WireRule {
  /** The id of the lab that teaches it. */
  lab: string;
}

/** For a MUST, and for whatever keeps a server from being used at all. */
export function error(lab: string, rule: Required<Rule>): DoctorRule {
  return { ...rule, lab, level: "error" };
}

/** For a SHOULD, and for what is legal but known to break clients. */
export function warning(lab: string, rule: Required<Rule>): DoctorRule {
  return { ...rule, lab, level: "warning" };
}
