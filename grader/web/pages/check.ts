import { pathToFileURL } from "node:url";
import { displayPath } from "../../engine/course/paths.ts";
import { hasReference, workspaceCode } from "../../engine/pick/sources.ts";
import { diagramHtml } from "../../engine/report/html/diagram.ts";
import { type Html, html, verbatim } from "../../engine/report/html/html.ts";
import { plain } from "../../engine/report/text.ts";
import { isToDo, type Room, TO_DO_MARK, viewOf } from "../../engine/report/view.ts";
import type { CheckResult, LabResult } from "../../engine/score/result.ts";
import { clip } from "../../engine/wire/json.ts";
import type { Hints } from "../../learn/hints.ts";
import { highlight } from "../highlight.ts";
import { withCodeSpans } from "../markdown.ts";

const MAX_LINES_ABOVE = 10;
const MAX_LINE_LENGTH = 300;
const SHOWN_OUTPUT_LINES = 10;
/** The check's row has the whole conversation. */
const CARD_ROOM: Room = { steps: 20, afterFault: 3 };

/** The first failure in full: what is wrong, where, what crossed the wire, and help on request. */
export function failureCard({ folder }: LabResult, hints: Hints): Html {
  const { check, steps, hasMore } = hints;
  const { title, worth, message, location, place, rule, sequence, output } = viewOf(
    check,
    CARD_ROOM,
  );
  const isAhead = isToDo(check);
  const shown = steps.map(
    ({ name, text, url }) => html`<li><b>${name}</b>
      <span>${withCodeSpans(text)} ${url && html`<a href="${url}">Read the rule</a>`}</span></li>`,
  );
  return html`<div class="card ${isAhead ? "to-do" : "failed"}" id="failure-${check.id}">
    <p class="eyebrow">${isAhead ? "Up next" : "First failure"} · ${worth}</p>
    <h2>${title}</h2>
    <p>${message}</p>
    ${location && excerpt(location, place)}
    ${sequence && diagramHtml(sequence)}
    ${printed(output)}
    ${rule && html`<p class="muted">${withCodeSpans(rule.says)}</p>`}
    <ol id="lab-hints" class="hints" tabindex="-1">${shown}</ol>
    ${
      hasMore
        ? html`<form method="post" action="/labs/${folder}/hint" data-then-focus="lab-hints">
            <button id="lab-hint" aria-keyshortcuts="h">${
              steps.length === 0 ? "Give me a hint" : "Give me another hint"
            } <kbd aria-hidden="true">h</kbd></button>
          </form>`
        : hasReference({ folder }) &&
          html`<p class="muted">Still stuck? <a href="solution">See the solution</a>.</p>`
    }
  </div>`;
}

export function checkRow(check: CheckResult): Html {
  const { id, status, rule } = check;
  const { mark, title, worth, message, location, sequence, output } = viewOf(check);
  const [tone, name, sign] = isToDo(check)
    ? ["muted", "to do", TO_DO_MARK]
    : [status, status, mark];
  return html`<details id="check-${id}">
    <summary><span class="${tone}" role="img" aria-label="${name}">${sign}</span>
      <span>${title}</span> <small>${check.score}/${check.max}</small></summary>
    ${message && html`<p class="${tone}">${message} ${location && html`<code>${location}</code>`}</p>`}
    ${sequence && diagramHtml(sequence)} ${printed(output)}
    <p class="muted">${worth} · ${
      rule.url ? html`<a href="${rule.url}">The rule</a>` : html`<a href="#lab-brief">The brief</a>`
    }</p>
  </details>`;
}

function printed(output?: string): Html | undefined {
  if (!output) return undefined;
  const lines = output.split("\n").slice(0, SHOWN_OUTPUT_LINES);
  const start = lines.map((line) => clip(line, MAX_LINE_LENGTH)).join("\n");
  return html`<p class="eyebrow">Your code printed</p>${verbatim(start)}
    ${start !== output && html`<details><summary>The whole output</summary>${verbatim(output)}</details>`}`;
}

/** The student's line with its paragraph above it, which holds a TODO's instruction. */
function excerpt(location: string, place = location): Html {
  const [, shownPath, line] = location.match(/^(.*):(\d+)$/) ?? [];
  const file = [...workspaceCode().values()].find(({ path }) => displayPath(path) === shownPath);
  if (!file) return html`<p><code>${plain(location)}</code></p>`;

  const [lines, at] = [file.text.split(/\r?\n/), Number(line) - 1];
  const blank = lines.slice(0, at).findLastIndex((text) => text.trim() === "");
  let start = Math.max(blank + 1, at - MAX_LINES_ABOVE);
  while (start > 0 && lines[start - 1]?.trimStart().startsWith("//")) start--;
  const code = lines.slice(start, at + 2).map((text) => clip(plain(text), MAX_LINE_LENGTH));
  const rows = highlight(code.join("\n"), "ts").map(
    (row, index) =>
      html`<span class="line ${start + index === at && "here"}" data-line="${
        start + index + 1
      }"><span>${row}</span></span>`,
  );
  return html`<figure class="excerpt">
    <figcaption><span>${place}</span>
      <a href="vscode://file${pathToFileURL(file.path).pathname}:${line}">Open in VS Code</a></figcaption>
    <pre>${rows}</pre>
  </figure>`;
}
