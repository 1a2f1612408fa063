// The report's first section.

import { type Content, html } from "../../../engine/report/html/html.ts";
import { plural } from "../../../engine/report/text.ts";
import { byKind, type Flags } from "../../out/flags.ts";
import type { ClassRun } from "../../result.ts";
import { howAlike, whoIsAlike } from "../../similar/leads.ts";
import type { Similarities } from "../../similar/similarities.ts";
import { card, short, studentLink, table } from "../parts.ts";

/** Of each kind, so that many of one kind hide no other. */
const MOST_FLAGS = 200;
const MOST_OPEN = 20;
const MOST_LEADS = 5;

export function flagsSection({ notes }: ClassRun, flags: Flags, found: Similarities): Content {
  const leads = [...found.pairs, ...found.reference];
  const { students, warnings } = flags;
  if (students.length + warnings.length + notes.length + leads.length === 0) {
    return html`<p>No flags. No grade is absent or very low, all code builds and ends, and no similar code was found.</p>`;
  }
  const kinds = byKind(flags);
  const flagTable = (some: Flags["students"]) =>
    table(
      ["Student", "Flag", "Why"],
      some.map(({ row, kind, why }) => [
        studentLink(row),
        html`<span class="tag ${kind === "note" ? "muted" : "warn"}">${kind}</span>`,
        short(why, 1000),
      ]),
    );
  const few = kinds.filter(([, some]) => some.length <= MOST_OPEN).flatMap(([, some]) => some);
  return [
    warnings.map((warning) => html`<p class="notice">${short(warning, 2000)}</p>`),
    few.length > 0 && flagTable(few),
    kinds.map(
      ([kind, some]) =>
        some.length > MOST_OPEN &&
        card(html`<b class="warn">${kind}</b>`, plural(some.length, "student"), [
          flagTable(some.slice(0, MOST_FLAGS)),
          some.length > MOST_FLAGS &&
            html`<p>And ${some.length - MOST_FLAGS} more, in the table of <a href="#students">students</a>.</p>`,
        ]),
    ),
    leads.length > 0 &&
      html`<p><a href="#leads">${plural(leads.length, "lead")} on similar code</a>${leads.length > MOST_LEADS && ", among them"}:</p>
<ul>${leads.slice(0, MOST_LEADS).map((it) => html`<li>${short(whoIsAlike(it), 300)}: ${howAlike(it)}</li>`)}</ul>`,
    notes.slice(0, MOST_FLAGS).map((note) => html`<p>${short(note)}</p>`),
  ];
}
