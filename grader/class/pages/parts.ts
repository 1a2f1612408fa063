// What the class report and the feedback pages have in common.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Rule } from "../../engine/course/lab.ts";
import { ROOT } from "../../engine/course/paths.ts";
import { type Content, Html, html } from "../../engine/report/html/html.ts";
import { baseStyles } from "../../engine/report/html/styles.ts";
import { plain } from "../../engine/report/text.ts";
import type { Points } from "../../engine/score/result.ts";
import { clip } from "../../engine/wire/json.ts";
import type { Student } from "../result.ts";

export const FEEDBACK_FOLDER = "feedback";
/** Tells our pages from an instructor's own files. */
export const GENERATOR = '<meta name="generator" content="mcplab">';

let styles: Html | undefined;

/** One file that loads nothing and runs nothing, even if some text were to escape its escaping. */
export function page(title: string, subtitle: Content, body: Content): string {
  styles ??= new Html(
    `${baseStyles()}${readFileSync(join(ROOT, "grader/class/pages/page.css"), "utf8")}`
      .replace(/\/\*.*?\*\//gs, "")
      .replace(/\s+/g, " "),
  );
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${new Html(GENERATOR)}
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${short(title, 200)}</title>
<style>${styles}</style>
</head>
<body><main>
<header><p class="muted">${subtitle}</p><h1>${short(title, 200)}</h1></header>
${body}
</main></body>
</html>
`);
}

/** Someone else's line of text, at a length that a page can bear. */
export function short(text: string, length = 600): string {
  return plain(clip(text, length));
}

export function tiles(figures: ([label: string, value: Content] | false | undefined)[]): Html {
  const each = figures.map((it) => it && html`<div><dt>${it[0]}</dt><dd>${it[1]}</dd></div>`);
  return html`<dl class="tiles">${each}</dl>`;
}

/** A heading that starts with "#" is that of a column of numbers. */
export function table(headings: string[], rows: Content[][]): Html {
  const style = (at: number) => headings[at]?.startsWith("#") && new Html(' class="number"');
  const head = headings.map((text, at) => html`<th${style(at)}>${text.replace(/^#/, "")}</th>`);
  const body = rows.map(
    (cells) => html`<tr>${cells.map((cell, at) => html`<td${style(at)}>${cell}</td>`)}</tr>\n`,
  );
  return html`<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`;
}

/** A box that opens. `aside` stands at the right of its heading. */
export function card(
  heading: Content,
  aside: Content,
  body: Content,
  { id, isOpen }: { id?: string; isOpen?: boolean } = {},
): Html {
  const attributes = html`${id && html` id="${id}"`}${isOpen && " open"}`;
  return html`<details class="card"${attributes}><summary>${heading} <small>${aside}</small></summary>${body}</details>\n`;
}

export function shareOf({ score, max }: Points): number {
  return max === 0 ? 0 : score / max;
}

/** Only nothing reads as 0%, and only everything as 100%. */
export function percent(share: number): string {
  const whole = Math.round(share * 100);
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, whole)) : whole}%`;
}

/** Decoration for a figure that stands beside it. */
export function bar(share: number): Html {
  return html`<span class="bar" style="--share:${percent(share)}"></span>`;
}

export function ruleOf({ says, url }: Rule, folder: string): Html {
  const source = url?.startsWith("https://")
    ? html`<a href="${url}">Read the rule</a>`
    : html`See <code>labs/${folder}/README.md</code>`;
  return html`${says} ${source}.`;
}

export function checkAnchor(lab: string, check: string): string {
  return `${lab}.${check}`;
}

/** From the class report to a student's own page. */
export function studentLink({ id, name }: Pick<Student, "id" | "name">, anchor?: string): Html {
  const fragment = anchor && `#${encodeURIComponent(anchor)}`;
  return html`<a href="${FEEDBACK_FOLDER}/${encodeURIComponent(id)}.html${fragment}">${short(name, 80)}</a>`;
}
