import { type Content, html } from "../../../engine/report/html/html.ts";
import { plural } from "../../../engine/report/text.ts";
import type { ClassRun } from "../../result.ts";
import { bar, percent, table } from "../parts.ts";
import type { Tally } from "../tally.ts";

/** A question that was left blank says nothing of how hard its topic is. */
export function finalSection({ finalWeight }: ClassRun, tally: Tally): Content {
  if (!finalWeight && tally.topics.size === 0) return undefined;
  const lines = [...tally.topics.values()]
    .map(({ title, score, max, blank }) => {
      const answers = max - blank;
      return { title, answers, blank, rate: answers > 0 ? score / answers : undefined };
    })
    .sort((a, b) => (a.rate ?? 2) - (b.rate ?? 2))
    .map(({ title, answers, blank, rate }) => [
      title,
      blank,
      answers,
      rate === undefined ? "no answers" : html`${percent(rate)} ${bar(rate)}`,
    ]);
  return [
    html`<p>${tally.tookFinal} of ${plural(tally.students, "student")} took it.</p>`,
    lines.length > 0 &&
      table(["Topic, hardest first", "#Left blank", "#Answered", "#Right, of those"], lines),
  ];
}
