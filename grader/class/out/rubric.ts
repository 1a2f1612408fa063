// The rubric, for students: private checks show as their points alone.

import type { Lab } from "../../engine/course/lab.ts";
import { plural } from "../../engine/report/text.ts";
import { rubric } from "../../engine/score/points.ts";
import type { Assignment } from "../assignment.ts";
import { weightsOf } from "../graded.ts";

export function rubricPage({ course, labs, summaries }: Assignment): string {
  const { finalWeight, title } = course;
  const shares = weightsOf({ labs: summaries, finalWeight }, summaries);
  const percent = (share = 0) => `${(100 * share).toFixed(1)}%`;
  const overview = summaries.map(({ folder, title, max }, at) => [
    folder,
    cell(title),
    max,
    percent(shares.labs[at]),
  ]);
  if (finalWeight) overview.push(["final", "The final assessment", "", percent(shares.final)]);
  const blocks = [
    title ? `# Rubric: ${cell(title)}` : "# Rubric",
    "Made from the checks by `node mcplab export rubric`. A check gives all of its points or none.\n" +
      "A rule without a link is stated in the lab's brief.",
    table(["Lab", "Title", "Points", "Share"], overview),
    ...labs.flatMap((lab, at) => labSection(lab, summaries[at]?.privateChecks ?? [])),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function labSection(lab: Lab, privateIds: string[]): string[] {
  const items = rubric(lab);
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
