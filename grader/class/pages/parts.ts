// What the class report and the feedback pages have in common.

import { createHash } from "node:crypto";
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

/**
 * One file that loads nothing, and runs nothing but the kit's own `script`, even if some text were
 * to escape its escaping.
 */
export function page(title: string, subtitle: Content, body: Content, script?: string): string {
  // A browser hashes the script with plain line ends, whatever git has made of the file.
  const code = script?.replaceAll("\r\n", "\n");
  const hash = code && createHash("sha256").update(code).digest("base64");
  const scriptRule = hash && new Html(` script-src 'sha256-${hash}';`);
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
<meta http-equiv="Content-Security-Policy" content="default-src 'none';${scriptRule} style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${short(title, 200)}</title>
<style>${styles}</style>
</head>
<body><main>
<header><p class="muted">${subtitle}</p><h1>${short(title, 200)}</h1></header>
${body}
</main>${code && new Html(`<script>${code}</script>`)}</body>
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

/** A table with more columns than these does not fit on a phone, and on paper. */
const COLUMNS = { phone: 2, paper: 7 };

/**
 * A heading that starts with "#" is that of a column of numbers. Where the table does not fit, each
 * row becomes a few lines, and its cells carry their headings.
 */
export function table(headings: string[], rows: Content[][], { isSortable = false } = {}): Html {
  const labels = headings.map((text) => text.replace(/^#/, ""));
  const style = (at: number) => headings[at]?.startsWith("#") && new Html(' class="number"');
  const head = labels.map((text, at) => html`<th${style(at)}>${text}</th>`);
  const cell = (content: Content, at: number) =>
    html`<td${style(at)}${at > 0 && html` data-label="${labels[at]}"`}>${content}</td>`;
  const body = rows.map((cells) => html`<tr>${cells.map(cell)}</tr>\n`);
  const classes = [
    headings.length > COLUMNS.phone && "wide",
    headings.length > COLUMNS.paper && "widest",
    isSortable && "sortable",
  ];
  return html`<div class="scroll"><table class="${classes.filter(Boolean).join(" ")}"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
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
