// The rubric, for students: private checks show as their points alone.

import type { Lab } from "../../engine/course/lab.ts";
import { plural } from "../../engine/report/text.ts";
import type { RubricItem } from "../../engine/score/points.ts";
import { type Assignment, courseRubric } from "../assignment.ts";
import { showMinutes } from "../dates.ts";
import type { ClassRun } from "../result.ts";
import { weightsOf } from "../weights.ts";

export function rubricPage({ course, labs, summaries }: Assignment): string {
  const { finalWeight, title, parts, late } = course;
  const shares = weightsOf({ labs: summaries, finalWeight, parts }, summaries);
  const percent = (share = 0) => `${(100 * share).toFixed(1)}%`;
  const overview = summaries.map(({ folder, title, max }, at) => [
    folder,
    cell(title),
    max,
    percent(shares.labs[at]),
  ]);
  if (finalWeight) overview.push(["final", "The final assessment", "", percent(shares.final)]);
  for (const [at, { name, max }] of parts?.entries() ?? []) {
    overview.push([cell(name), "Graded by hand", max, percent(shares.parts[at])]);
  }
  const blocks = [
    title ? `# Rubric: ${cell(title)}` : "# Rubric",
    "Made from the checks by `node mcplab export rubric`. A check gives all of its points or none.\n" +
      "A rule without a link is stated in the lab's brief.",
    table(["Lab", "Title", "Points", "Share"], overview),
    ...(late ? [lateText(late)] : []),
    ...labs.flatMap((lab, at) =>
      labSection(lab, courseRubric(lab, course), summaries[at]?.privateChecks ?? []),
    ),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function lateText({ due, graceMinutes, penalty }: NonNullable<ClassRun["late"]>): string {
  const grace = graceMinutes ? ` The grace period is ${showMinutes(graceMinutes)}.` : "";
  const rule = ` Late work loses ${penalty}% of the maximum for each day that has begun.${grace}`;
  return `Due on ${due}.${penalty ? rule : ""}`;
}

function labSection(lab: Lab, items: RubricItem[], privateIds: string[]): string[] {
  const hidden = items.filter(({ id }) => privateIds.includes(id));
  const rows = items
    .filter((item) => !hidden.includes(item))
    .map(({ title, category, points, rule: { says, url } }) => [
      cell(title),
      category,
      points,
      url ? `[${cell(says)}](${url})` : cell(says),
    ]);
  if (hidden.length > 0) {
    const points = hidden.reduce((sum, item) => sum + item.points, 0);
    rows.push([plural(hidden.length, "private check"), "", points, ""]);
  }
  return [`## ${lab.folder}`, table(["Check", "Category", "Points", "Rule"], rows)];
}

function table(headings: string[], rows: (string | number)[][]): string {
  return [headings, headings.map(() => "-"), ...rows].map((r) => `| ${r.join(" | ")} |`).join("\n");
}

/** Code spans stay as they are, but for the bar that would end the cell. */
function cell(text: string): string {
  return text
    .replace(/`[^`]*`|[<[\]*]/g, (found) => (found.length > 1 ? found : `\\${found}`))
    .replaceAll("|", "\\|")
    .replace(/\s+/g, " ");
}
