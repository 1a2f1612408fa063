// Small pieces that several pages share.

import { HOW_TO_UPDATE } from "../../engine/course/handout.ts";
import { duration, type Step } from "../../engine/course/syllabus.ts";
import { type Html, html } from "../../engine/report/html/html.ts";
import { fraction } from "../../engine/report/text.ts";
import type { Points } from "../../engine/score/result.ts";
import type { ReadingLink } from "../../quiz/index.ts";
import type { StepProgress } from "../course-progress.ts";
import { addressOf } from "../files.ts";

export function meter(points: Points, label: string): Html {
  return html`<progress value="${points.score}" max="${points.max || 1}" aria-label="${label}"></progress>`;
}

export function scored(points: Points, label: string): Html {
  return html`<span class="scored">${meter(points, label)} <span>${fraction(points)}</span></span>`;
}

/** "02", from the lab's folder. */
export function labNumber(file: string): string {
  return file.match(/^labs\/(\d+)/)?.[1] ?? "";
}

export function stepName({ kind, file, title }: StepProgress): string {
  return kind === "lab" ? `Lab ${labNumber(file)}: ${title}` : title;
}

export function stepMark({ kind, file, isDone }: StepProgress): Html {
  const state = isDone && html`<span class="unseen"> ${kind === "lab" ? "passed" : "read"}:</span>`;
  const sign = kind === "lab" && html`<span class="unseen">Lab </span>${labNumber(file)}`;
  return html`<span class="mark ${kind}-mark ${isDone && "done"}">${sign}${state}</span>`;
}

function stepLink(step: StepProgress): Html {
  return html`<a href="${addressOf(step.file)}">${stepName(step)}</a>`;
}

export function link({ title, href }: ReadingLink): Html {
  return html`<a href="${href.startsWith("https://") ? href : addressOf(href)}">${title}</a>`;
}

/** Starts a quiz on one topic, or on the whole course. */
export function quizButton(label: string, topic = "", kind = ""): Html {
  return html`<form method="post" action="/quiz">
    <button class="${kind}" name="topic" value="${topic}">${label}</button>
  </form>`;
}

export function neighbours({
  before,
  after,
}: {
  before?: StepProgress;
  after?: StepProgress;
}): Html {
  return html`<nav class="neighbours" aria-label="Previous and next step">
    <span>${before && html`<small>Previous</small> ${stepLink(before)}`}</span>
    <span>${after && html`<small>Next</small> ${stepLink(after)}`}</span>
  </nav>`;
}

export function unreleasedList(labs: Step[]): Html | false {
  const rows = labs.map(
    (lab) => html`<li>${stepMark({ ...lab, isDone: false })} <span>${lab.title}</span>
      <small>${duration(lab.minutes)}</small></li>`,
  );
  return (
    rows.length > 0 &&
    html`<h2>Not out yet</h2>
      <p class="muted">${HOW_TO_UPDATE}</p>
      <ol class="rows">${rows}</ol>`
  );
}

export function stepRow(step: StepProgress): Html {
  const { id, file, title, points, minutes } = step;
  return html`<li>${stepMark(step)} <a id="row-${id}" href="${addressOf(file)}">${title}</a>
    ${points && points.score > 0 ? scored(points, title) : html`<small>${duration(minutes)}</small>`}
  </li>`;
}
