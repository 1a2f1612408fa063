// The instructor's view of a class.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../../engine/course/paths.ts";
import { type Content, type Html, html } from "../../../engine/report/html/html.ts";
import type { Change } from "../../out/changes.ts";
import type { Flags } from "../../out/flags.ts";
import { medianPercent, type Row } from "../../out/rows.ts";
import { type ClassRun, hasGrade } from "../../result.ts";
import type { Similarities } from "../../similar/similarities.ts";
import { page, tiles } from "../parts.ts";
import type { Tally } from "../tally.ts";
import { mistakes, passRates } from "./checks.ts";
import { finalSection } from "./final.ts";
import { flagsSection } from "./flags.ts";
import { adjustments, changedGrades, histogram } from "./grades.ts";
import { similaritySection } from "./similarities.ts";
import { studentsSection } from "./students.ts";

/** What was found by looking at the class as a whole. */
export interface Findings {
  tally: Tally;
  flags: Flags;
  similarities: Similarities;
}

export function reportPage(
  run: ClassRun,
  rows: Row[],
  { tally, flags, similarities }: Findings,
  changes: Change[],
): string {
  const graded = rows.filter(({ status }) => status === "graded");
  const mean = graded.reduce((sum, row) => sum + row.percent, 0) / graded.length;
  const labs = [...tally.labs.values()];
  const sections: [id: string, title: string, body: Content][] = [
    ["flags", "Flags", flagsSection(run, flags, similarities)],
    ["adjustments", "Lateness and adjustments", adjustments(run, rows)],
    ["changes", "Changed grades", changes.length > 0 && changedGrades(changes)],
    ["scores", "Scores", graded.length > 0 && histogram(graded)],
    ["mistakes", "Most common mistakes", labs.length > 0 && mistakes(tally)],
    ["checks", "Pass rates", labs.length > 0 && labs.map((lab) => passRates(lab, tally.students))],
    ["final", "Final assessment", finalSection(run, tally)],
    ["leads", "Similar code", similaritySection(similarities)],
    ["students", "Students", studentsSection(run, rows, flags)],
  ];
  const shown = sections.filter(([, , body]) => body);
  const links = shown.map(
    ([id, title], at) => html`${at > 0 && " · "}<a href="#${id}">${title}</a>`,
  );
  return page(
    run.title,
    `Class report · seed ${run.seed} · for staff only`,
    [
      html`<nav>${links}</nav>`,
      tiles([
        ["Graded", `${rows.filter(({ status }) => hasGrade(status)).length} of ${rows.length}`],
        graded.length > 0 && ["Median", `${medianPercent(rows).toFixed(0)}%`],
        graded.length > 0 && ["Mean", `${mean.toFixed(0)}%`],
        ["Late", rows.filter(({ late }) => late).length],
      ]),
      confinement(run),
      shown.map(
        ([id, title, body]) => html`<section id="${id}"><h2>${title}</h2>${body}</section>\n`,
      ),
    ],
    readFileSync(join(ROOT, "grader/class/pages/report/sort.js"), "utf8"),
  );
}

function confinement({ confinement: { tool, says } }: ClassRun): Html {
  // Merged shards may have had different tools.
  const isWeak = /\b(none|user)\b/.test(tool);
  return html`<p class="${isWeak ? "notice" : "muted"}"><b>Confinement:</b> ${says}</p>`;
}
