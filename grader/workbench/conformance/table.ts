import { coloredMark } from "../../engine/report/failure.ts";
import { color, plain, plural, wrap } from "../../engine/report/text.ts";
import { clip } from "../../engine/wire/json.ts";
import type { ScenarioResult } from "./judge.ts";

/** More rows than this with one message have one cause, such as a server that does not start. */
const MAX_ALIKE = 5;

/** The course teaches the Tasks extension, so it counts here although no revision requires it. */
export function counts({ scored, name }: ScenarioResult): boolean {
  return scored || name.startsWith("tasks-");
}

/** One row per scenario of one run. Rows with the same message stand together, above it. */
export function runLines(results: ScenarioResult[], all: boolean): string[] {
  const shown = results.filter(
    (each) => all || (counts(each) && ["fail", "warn"].includes(each.status)),
  );
  const [first] = shown;
  if (!first) return [];
  const width = Math.max(...shown.map(({ name }) => name.length));
  const byMessage = new Map<string, string[]>();
  for (const result of shown) {
    const { status, name, lab = "", message = "" } = result;
    const note = counts(result) ? lab : "not required";
    const rows = byMessage.get(message) ?? [];
    byMessage.set(message, [
      ...rows,
      `  ${coloredMark(status)} ${name.padEnd(width)}  ${color.dim(note)}`,
    ]);
  }
  return [
    color.bold(`Your ${first.side}, ${first.revision}`),
    ...[...byMessage].flatMap(([message, rows]) => [
      ...(all ? rows : firstFew(rows)),
      ...wrap(plain(clip(message, 400)), 6),
    ]),
  ];
}

function firstFew(rows: string[]): string[] {
  if (rows.length <= MAX_ALIKE) return rows;
  return [...rows.slice(0, 2), color.dim(`    and ${rows.length - 2} more`)];
}

export function summaryLines(results: ScenarioResult[]): string[] {
  const groups = new Map<string, ScenarioResult[]>();
  for (const result of results.filter(counts)) {
    const { side, revision, scored, name } = result;
    const part = !scored ? "tasks" : name.startsWith("auth/") ? "auth" : "core";
    const label = `${revision}  ${side}  ${part.padEnd(5)}`;
    groups.set(label, [...(groups.get(label) ?? []), result]);
  }
  const rows = [...groups].map(([label, group]) => {
    const having = (status: string) => group.filter((each) => each.status === status).length;
    const judged = group.length - having("skip");
    const remarks = [
      having("warn") > 0 && plural(having("warn"), "warning"),
      having("skip") > 0 && `${having("skip")} skipped by the suite`,
    ].filter(Boolean);
    const passed = `${judged - having("fail")}/${judged}`.padStart(6);
    const mark = coloredMark(having("fail") > 0 ? "fail" : "pass");
    return `${mark} ${label}  ${passed}  ${color.dim(remarks.join(", "))}`.trimEnd();
  });
  return [color.bold("  Revision    Side    Part   Passed"), ...rows];
}
