// The sections on grades: how they were reached, how they changed and how they are spread.

import { type Content, type Html, html } from "../../../engine/report/html/html.ts";
import { plural } from "../../../engine/report/text.ts";
import { rounded } from "../../csv.ts";
import type { Change } from "../../out/changes.ts";
import { gradeFor, gradeOutOf, pointsPossible, type Row, stepText } from "../../out/rows.ts";
import { type ClassRun, hasGrade } from "../../result.ts";
import { card, short, studentLink, table } from "../parts.ts";

const BINS = 10;
const MOST_CHANGES = 200;

export function adjustments(run: ClassRun, rows: Row[]): Content {
  const points = pointsPossible(run);
  const lines = rows
    .filter(({ steps }) => steps?.length)
    .map((row) => [
      studentLink(row, "adjustments"),
      row.steps?.map((step) => html`<div>${short(stepText(step))}.</div>`),
      gradeOutOf(points, { percent: row.earned ?? 0 }),
      hasGrade(row.status) ? gradeFor(points, row) : row.status,
    ]);
  return lines.length > 0 && table(["Student", "What", "#Earned", `#Grade, of ${points}`], lines);
}

export function changedGrades(changes: Change[]): Html {
  const lines = changes
    .slice(-MOST_CHANGES)
    .toReversed()
    .map(({ date, name, why, from, to }) => [
      short(name, 80),
      html`<span class="tag">${date.slice(0, 10)}</span>`,
      short(why),
      from,
      to,
    ]);
  return card(
    html`<b>${plural(changes.length, "change")}</b>`,
    "newest first; changes.csv has all",
    table(["Student", "Date", "Why", "#From", "#To"], lines),
    { isOpen: lines.length <= 20 },
  );
}

export function histogram(graded: Row[]): Html {
  const binOf = (row: Row) => Math.min(BINS - 1, Math.floor(rounded(row.percent) / BINS));
  const counts = Array.from(
    { length: BINS },
    (_none, bin) => graded.filter((row) => binOf(row) === bin).length,
  );
  const columns = counts.map((count, bin) => {
    const range = `${bin * BINS}–${bin === BINS - 1 ? 100 : (bin + 1) * BINS - 1}`;
    const height = (count / Math.max(...counts)).toFixed(3);
    return html`<li><span class="muted">${range}</span><i style="--share:${height}"></i> <b>${count}</b></li>`;
  });
  return html`<p class="muted">Students by percent.</p><ol class="histogram">${columns}</ol>`;
}
