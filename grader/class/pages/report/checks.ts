// The sections on what the class found hard.

import { type Content, type Html, html } from "../../../engine/report/html/html.ts";
import { plural } from "../../../engine/report/text.ts";
import { labTitle } from "../feedback.ts";
import { bar, card, percent, ruleOf, shareOf, short, studentLink, table } from "../parts.ts";
import type { LabTally, Tally } from "../tally.ts";

const MOST_MISTAKES = 10;
const SYMPTOMS_SHOWN = 3;

export function mistakes(tally: Tally): Content {
  const worst = [...tally.mistakes.values()]
    .sort((a, b) => b.students - a.students)
    .slice(0, MOST_MISTAKES);
  if (worst.length === 0) return html`<p>No check failed on code that a student wrote.</p>`;

  const cards = worst.map(({ folder, check, students, symptoms }, at) => {
    const messages = (heading: string, isTold: boolean) => {
      const lines = [...symptoms.values()]
        .filter((it) => it.isTold === isTold)
        .sort((a, b) => b.students - a.students)
        .slice(0, SYMPTOMS_SHOWN)
        .map((it) => [short(it.message), studentLink(it.example, it.anchor), it.students]);
      return lines.length > 0 && table([heading, "Example", "#Students"], lines);
    };
    return card(
      html`<b>${check?.title ?? "Many checks fail for one cause"}</b>`,
      `${folder} · ${plural(students, "student")}`,
      [
        check && html`<p class="muted">${ruleOf(check.rule, folder)}</p>`,
        messages("What they were told", true),
        messages("What their feedback withholds", false),
      ],
      { isOpen: at < 3 },
    );
  });
  const how = "Unfilled TODOs are left out, and checks that fail with one message count once.";
  return [html`<p class="muted">${how}</p>`, cards];
}

export function passRates(lab: LabTally, students: number): Html {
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
