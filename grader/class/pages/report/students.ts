// The table of everyone, which sorts.

import { type Content, html } from "../../../engine/report/html/html.ts";
import { fraction, plural } from "../../../engine/report/text.ts";
import { rounded } from "../../csv.ts";
import type { Flags } from "../../out/flags.ts";
import type { Row } from "../../out/rows.ts";
import { type ClassRun, isScored } from "../../result.ts";
import { card, studentLink, table } from "../parts.ts";

export function studentsSection(run: ClassRun, rows: Row[], flags: Flags): Content {
  const kinds = new Map(flags.students.map(({ row, kind }) => [row, kind]));
  const hasFinal = Boolean(run.finalWeight) || rows.some(({ final }) => final);
  const headings = [
    ...["Student", "Status", "#Result"],
    ...run.labs.map(({ folder }) => `#${folder}`),
    ...(hasFinal ? ["#Final"] : []),
    ...(run.parts ?? []).map(({ name }) => `#${name}`),
  ];
  const lines = rows.map((row) => {
    const { status, late, labs, final, parts = [] } = row;
    const hasScore = isScored(status);
    const kind = kinds.get(row);
    return [
      studentLink(row),
      [status, late && "late", kind !== status && kind].filter(Boolean).join(", "),
      (hasScore || status === "set") && html`<b>${rounded(row.percent)}%</b>`,
      ...labs.map((lab) => hasScore && fraction(lab)),
      ...(hasFinal ? [final && fraction(final)] : []),
      ...parts.map(({ score, max }) => score !== undefined && `${rounded(score)}/${max}`),
    ];
  });
  return card(
    html`<b>${plural(rows.length, "student")}</b>`,
    "each name links to their feedback",
    table(headings, lines, { isSortable: true }),
    { isOpen: rows.length <= 50 },
  );
}
