// A similarity in words, for the report and the terminal.

import { plain, plural } from "../../engine/report/text.ts";
import { percent } from "../pages/parts.ts";
import type { LabSimilarity } from "./lab-comparison.ts";
import { MIN_SHARED } from "./pairs.ts";
import type { Person, Similarities, Similarity } from "./similarities.ts";

export function nameOf({ name, from }: Person): string {
  return from ? `${name} (from ${from})` : name;
}

export function whoIsAlike({ student, other }: Similarity): string {
  return `${nameOf(student)} and ${other ? nameOf(other) : "the reference"}`;
}

/** Of the lab in which they share most. */
export function howAlike({ labs: [first, ...rest] }: Similarity): string {
  const more = rest.length > 0 ? `, and ${plural(rest.length, "more lab")}` : "";
  return first ? `${inLab(first)}${more}` : "";
}

export function inLab({ folder, kind, share, size, sameMistakes }: LabSimilarity): string {
  const degree = { identical: "identical", near: "nearly identical", similar: percent(share) }[
    kind
  ];
  const remarks = [
    sameMistakes && `both fail the same ${plural(sameMistakes, "check")}`,
    size < MIN_SHARED && "short, so it may be chance",
  ].filter(Boolean);
  return `${degree} in ${folder}${remarks.length > 0 ? ` (${remarks.join("; ")})` : ""}`;
}

export function comparedWith({ earlier }: Similarities): string {
  const each = earlier.map(
    ({ folder, submissions }) =>
      `${plural(submissions, "submission")} on these labs in ${plain(folder)}`,
  );
  return each.length > 0
    ? `Also compared with ${each.join(", and ")}.`
    : "No earlier class was compared: --compare does that.";
}
