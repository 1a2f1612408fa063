// The instructor's view of a class.

import { type Content, type Html, html } from "../../engine/report/html/html.ts";
import { fraction, plural } from "../../engine/report/text.ts";
import { rounded } from "../csv.ts";
import type { Change } from "../out/changes.ts";
import {
  gradeFor,
  gradeOutOf,
  medianPercent,
  pointsPossible,
  type Row,
  stepText,
} from "../out/rows.ts";
import { type ClassRun, hasGrade, isScored } from "../result.ts";
import type { Similarities } from "../similar/similarities.ts";
import { labTitle } from "./feedback.ts";
import {
  bar,
  card,
  page,
  percent,
  ruleOf,
  shareOf,
  short,
  studentLink,
  table,
  tiles,
} from "./parts.ts";
import { similaritySection } from "./similarities.ts";
import type { LabTally, Tally } from "./tally.ts";

const BINS = 10;
const MOST_FLAGS = 200;
const MOST_MISTAKES = 10;
const SYMPTOMS_SHOWN = 3;

export function reportPage(
  run: ClassRun,
  rows: Row[],
  tally: Tally,
  similarities: Similarities,
  changes: Change[],
): string {
  const graded = rows.filter(({ status }) => status === "graded");
  const mean = graded.reduce((sum, row) => sum + row.percent, 0) / graded.length;
  const labs = [...tally.labs.values()];
  const sections: [id: string, title: string, body: Content][] = [
    ["flags", "Flags", flags(run, rows, tally.hung)],
    ["adjustments", "Lateness and adjustments", adjustments(run, rows)],
    ["changes", "Changed grades", changes.length > 0 && changedGrades(changes)],
    ["scores", "Scores", graded.length > 0 && histogram(graded)],
    ["mistakes", "Most common mistakes", graded.length > 0 && mistakes(tally)],
    ["checks", "Pass rates", graded.length > 0 && labs.map((lab) => passRates(lab, graded.length))],
    ["final", "Final assessment", tally.topics.size > 0 && finalTopics(tally)],
    ["leads", "Similar code", similaritySection(similarities)],
    ["students", "Students", everyone(rows)],
  ];
  const shown = sections.filter(([, , body]) => body);
  const links = shown.map(
    ([id, title], at) => html`${at > 0 && " · "}<a href="#${id}">${title}</a>`,
  );
  return page(run.title, `Class report · seed ${run.seed} · for staff only`, [
    html`<nav>${links}</nav>`,
    tiles([
      ["Graded", `${graded.length} of ${rows.length}`],
      graded.length > 0 && ["Median", `${medianPercent(rows).toFixed(0)}%`],
      graded.length > 0 && ["Mean", `${mean.toFixed(0)}%`],
      ["Late", rows.filter(({ late }) => late).length],
    ]),
    confinement(run),
    shown.map(
      ([id, title, body]) => html`<section id="${id}"><h2>${title}</h2>${body}</section>\n`,
    ),
  ]);
}

function confinement({ confinement: { tool, says } }: ClassRun): Html {
  // Merged shards may have had different tools.
  const isWeak = /\b(none|user)\b/.test(tool);
  return html`<p class="${isWeak ? "notice" : "muted"}"><b>Confinement:</b> ${says}</p>`;
}

function flags({ notes }: ClassRun, rows: Row[], hung: Set<string>): Content {
  const urgency = ["fault", "ambiguous", "refused", "missing", "pending", "graded"];
  const flagged = rows
    .map((row) => ({
      row,
      says: [...row.notes, ...(hung.has(row.id) ? ["Their code hung, and was stopped."] : [])],
    }))
    .filter(
      ({ row, says }) => !hasGrade(row.status) || (row.status === "graded" && says.length > 0),
    )
    .sort((a, b) => urgency.indexOf(a.row.status) - urgency.indexOf(b.row.status));
  if (flagged.length + notes.length === 0) return html`<p>Nothing needs your attention.</p>`;

  const lines = flagged
    .slice(0, MOST_FLAGS)
    .map(({ row, says }) => [studentLink(row), statusOf(row), short(says.join(" "))]);
  const undecided = flagged.filter(({ row }) => row.status !== "graded").length;
  const rest = flagged.length - lines.length;
  return [
    notes.slice(0, MOST_FLAGS).map((note) => html`<p>${short(note)}</p>`),
    lines.length > 0 &&
      card(
        html`<b>${plural(flagged.length, "student")}</b>`,
        undecided > 0 && `${undecided} without a grade, and left out of the figures`,
        [
          table(["Student", "#Status", "Why"], lines),
          rest > 0 && html`<p>And ${rest} more: see grades.csv.</p>`,
        ],
        { isOpen: lines.length <= 20 },
      ),
  ];
}

function adjustments(run: ClassRun, rows: Row[]): Content {
  const points = pointsPossible(run);
  const lines = rows
    .filter(({ steps }) => steps?.length)
    .map((row) => [
      studentLink(row, "adjustments"),
      short(row.steps?.map(stepText).join(". ") ?? ""),
      gradeOutOf(points, { percent: row.earned ?? 0 }),
      hasGrade(row.status) ? gradeFor(points, row) : row.status,
    ]);
  return lines.length > 0 && table(["Student", "What", "#Earned", `#Grade, of ${points}`], lines);
}

function changedGrades(changes: Change[]): Html {
  const lines = changes
    .slice(-MOST_FLAGS)
    .toReversed()
    .map(({ date, name, why, from, to }) => [
      date.slice(0, 10),
      short(name, 80),
      short(why),
      from,
      to,
    ]);
  return card(
    html`<b>${plural(changes.length, "change")}</b>`,
    "newest first; changes.csv has all",
    table(["Date", "Student", "Why", "#From", "#To"], lines),
    { isOpen: lines.length <= 20 },
  );
}

function statusOf({ status }: Row): Html {
  return html`<span class="${status === "graded" ? "muted" : "warn"}">${status}</span>`;
}

function histogram(graded: Row[]): Html {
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

function mistakes(tally: Tally): Content {
  const worst = [...tally.mistakes.values()]
    .sort((a, b) => b.students - a.students)
    .slice(0, MOST_MISTAKES);
  if (worst.length === 0) return html`<p>No check failed on code that a student wrote.</p>`;

  const cards = worst.map(({ folder, check, students, symptoms }, at) => {
    const lines = [...symptoms.values()]
      .sort((a, b) => b.students - a.students)
      .slice(0, SYMPTOMS_SHOWN)
      .map((it) => [short(it.message), studentLink(it.example, it.anchor), it.students]);
    return card(
      html`<b>${check?.title ?? "Many checks fail for one cause"}</b>`,
      `${folder} · ${plural(students, "student")}`,
      [
        check && html`<p class="muted">${ruleOf(check.rule, folder)}</p>`,
        table(["What they were told", "Example", "#Students"], lines),
      ],
      { isOpen: at < 3 },
    );
  });
  const how = "Unfilled TODOs are left out, and checks that fail with one message count once.";
  return [html`<p class="muted">${how}</p>`, cards];
}

function passRates(lab: LabTally, students: number): Html {
  const lines = [...lab.checks.values()]
    .map((check) => ({ check, tried: check.passed + check.wrong + check.unwritten }))
    .filter(({ tried }) => tried > 0)
    .map(({ check, tried }) => ({ ...check, rate: check.passed / tried }))
    .sort((a, b) => a.rate - b.rate)
    .map(({ title, category, wrong, unwritten, rate }) => [
      html`${title} <small class="muted">${category}</small>`,
      wrong,
      unwritten,
      html`${percent(rate)} ${bar(rate)}`,
    ]);
  const stops = [...lab.stops]
    .sort(([, a], [, b]) => b - a)
    .slice(0, 5)
    .map(([label, count]) => `TODO ${label} (${count})`);
  return card(
    html`<b>${labTitle(lab)}</b>`,
    html`${lab.full} of ${students} at full marks · mean ${percent(shareOf(lab))} ${bar(shareOf(lab))}`,
    [
      stops.length > 0 && html`<p>Most often the first one unfilled: ${stops.join(", ")}.</p>`,
      table(["Check, hardest first", "#Wrong", "#Not reached", "#Passed"], lines),
    ],
  );
}

function finalTopics({ topics }: Tally): Html {
  const lines = [...topics.values()]
    .sort((a, b) => shareOf(a) - shareOf(b))
    .map((topic) => [topic.title, html`${percent(shareOf(topic))} ${bar(shareOf(topic))}`]);
  return table(["Topic, hardest first", "#Right answers"], lines);
}

function everyone(rows: Row[]): Html {
  const lines = rows.map((row) => {
    const hasScore = isScored(row.status);
    return [
      studentLink(row),
      `${row.status}${row.late ? ", late" : ""}`,
      hasScore && fraction(row),
      hasScore && `${rounded(row.percent)}%`,
    ];
  });
  return card(
    html`<b>${plural(rows.length, "student")}</b>`,
    "each name links to their feedback",
    table(["Student", "Status", "#Points", "#Result"], lines),
    { isOpen: rows.length <= 50 },
  );
}
