import { compareLabels } from "../course/regions.ts";
import type { CheckResult } from "../score/result.ts";

export interface CheckGroup {
  /** "Part A", on the first group of each part, in a lab that has parts. */
  part?: string;
  /** "TODO A1". A starter without labels has a file here. */
  title: string;
  checks: CheckResult[];
}

const WHOLE_LAB = "The whole lab";

/** The checks under the TODO that each is about, in the order in which to fill those in. */
export function groupChecks(checks: CheckResult[]): CheckGroup[] {
  const byTitle = new Map<string, CheckResult[]>();
  for (const check of checks) {
    const title = titleOf(check);
    byTitle.set(title, [...(byTitle.get(title) ?? []), check]);
  }
  const all = [...byTitle.keys()];
  const titles = [
    ...all.filter((title) => title.startsWith("TODO ")).sort(compareLabels),
    ...all.filter((title) => !title.startsWith("TODO ") && title !== WHOLE_LAB),
    ...all.filter((title) => title === WHOLE_LAB),
  ];
  const letters = titles.map((title) => title.match(/^TODO ([A-Z])\d/)?.[1]);
  return titles.map((title, at) => ({
    part: letters[at] && letters[at] !== letters[at - 1] ? `Part ${letters[at]}` : undefined,
    title,
    checks: byTitle.get(title) ?? [],
  }));
}

function titleOf({ about = "", task = "" }: CheckResult): string {
  const [place = ""] = about.split(" ");
  const label = place.match(/^[A-Z]?\d+$/)?.[0] ?? task.match(/^TODOs? (\w+)/)?.[1];
  return label ? `TODO ${label}` : place || WHOLE_LAB;
}
