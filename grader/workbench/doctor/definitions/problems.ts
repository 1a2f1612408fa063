// One cause often shows in many places. It is reported once, with the first few of them.

import type { Entry } from "../../../engine/converse/transcript.ts";
import { clip, show } from "../../../engine/wire/json.ts";
import type { Finding, Rule } from "../../findings.ts";

const SHOWN_PLACES = 3;

/** A rule, and whole sentences on how it is broken. */
export type Problem = [Rule, string];

export interface PlacedProblem {
  problem: Problem;
  place: string;
  /** The part of the server's message that shows it. */
  excerpt: unknown;
}

export function byCause(problems: PlacedProblem[]): Finding[] {
  const causes = new Map<string, PlacedProblem & { places: Set<string> }>();
  for (const each of problems) {
    const cause = causes.get(each.problem[1]) ?? { ...each, places: new Set<string>() };
    cause.places.add(each.place);
    causes.set(each.problem[1], cause);
  }
  return [...causes.values()].map(({ problem: [rule, text], excerpt, places }) => {
    const shown = [...places].slice(0, SHOWN_PLACES).map((place) => clip(place, 160));
    const rest = places.size > SHOWN_PLACES ? ` and ${places.size - SHOWN_PLACES} more` : "";
    return rule(`${shown.join(", ")}${rest}: ${text}`, { exchange: [excerptOf(excerpt)] });
  });
}

export function excerptOf(part: unknown): Entry {
  return { from: "student", text: `… ${show(part, 2000)} …` };
}
