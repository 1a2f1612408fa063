import { parseJson } from "../../wire/json.ts";
import { plain } from "../text.ts";
import { MARKS, type Sequence, type Step } from "../view.ts";
import { type Html, html, verbatim } from "./html.ts";

/**
 * A check's conversation as a sequence diagram whose messages open. The one at fault is marked,
 * and open already. It needs the base stylesheet and no script.
 */
export function diagramHtml({ grader, student, steps, extent }: Sequence): Html {
  function draw({ from, label, text, isCulprit, routine, breaches = [] }: Step): Html {
    const classes = [`from-${from}`, isCulprit && "culprit", routine && "routine"];
    const sender = { grader, student, note: "note" }[from];
    const caption = html`<span class="unseen">${sender}: </span>${
      isCulprit && html`<b>${MARKS.fail} At fault:</b> `
    }${plain(label)}`;
    const body =
      from === "note" && label.endsWith(text)
        ? html`<p>${caption}</p>`
        : html`<details ${isCulprit && "open"}>
            <summary>${caption}</summary>${verbatim(indented(text))}
          </details>`;
    const rules = breaches.map(
      (it) => html`<p>${plain(it.text)} <a href="${it.url}">The rule</a></p>`,
    );
    return html`<li class="${classes.filter(Boolean).join(" ")}">${body}${rules}</li>`;
  }

  return html`<figure class="sequence">
    <figcaption><span>${grader}</span> <span>${student}</span></figcaption>
    <ol>${steps.map(draw)}</ol>
  </figure>${extent && html`<p class="muted">${extent}</p>`}`;
}

/** Only where nothing is lost by it: a repeated key or a huge number may be the very fault. */
function indented(text: string): string {
  const value = parseJson(text);
  if (JSON.stringify(value) !== text) return text;
  const laidOut = JSON.stringify(value, null, 2);
  // Indenting deep nesting makes megabytes of a few thousand brackets.
  return laidOut.length > 8 * text.length ? text : laidOut;
}
