import { hasFinal } from "../../engine/course/handout.ts";
import { duration, type LearningPath, type Step } from "../../engine/course/syllabus.ts";
import { type Html, html } from "../../engine/report/html/html.ts";
import { plural } from "../../engine/report/text.ts";
import { notOutCount } from "../../learn/later-labs.ts";
import { isDue } from "../../quiz/history.ts";
import { readHistory } from "../../quiz/index.ts";
import type { CourseProgress, StepProgress } from "../course-progress.ts";
import { addressOf } from "../files.ts";
import type { Page } from "./frame.ts";
import { meter, stepName, stepRow, unreleasedList } from "./parts.ts";

export function pathsPage({ paths, path: chosen }: CourseProgress): Page {
  const choice = ({ id, title, summary, steps, minutes }: LearningPath): Html => {
    const count = (kind: Step["kind"]) =>
      plural(steps.filter((it) => it.kind === kind).length, kind);
    return html`<button class="card path" name="path" value="${id}">
      <b>${title} ${id === chosen?.id && html`<span class="badge">your path</span>`}</b>
      <span>${summary}</span>
      <small>${count("lesson")} · ${count("lab")} · about ${duration(minutes)}${notOutCount(steps)}</small>
    </button>`;
  };
  const body = html`<div class="column">
    <h1>Learn the Model Context Protocol by building it</h1>
    <p class="lead">Read here, and write code in your own editor. Each time you save, a grader talks
      to your code over the wire and shows you the conversation.</p>
    <h2>Which way would you like to go?</h2>
    <form class="paths" method="post" action="/path">${paths.map(choice)}</form>
    <p class="muted">You can change your path at any time, and keep all your work.</p>
  </div>`;
  return { title: "Choose your path", body };
}

export function homePage({ path, onPath, next, unreleased }: CourseProgress): Page {
  const countCard = (kind: Step["kind"], label: string): Html => {
    const steps = onPath.filter((step) => step.kind === kind);
    const points = { score: steps.filter(({ isDone }) => isDone).length, max: steps.length };
    return html`<p class="card"><span><b>${points.score}</b> of ${points.max} ${label}</span>
      ${meter(points, label)}</p>`;
  };
  const later = unreleased.filter((lab) => path?.steps.includes(lab));
  const records = Object.values(readHistory());
  const due = records.filter(isDue).length;
  const left = onPath.reduce((sum, step) => sum + (step.isDone ? 0 : step.minutes), 0);

  const body = html`<div class="column" id="page-progress" data-live>
    <p class="eyebrow">Your path${left > 0 && ` · about ${duration(left)} to go`}</p>
    <h1>${path?.title}</h1>
    <p class="lead">${path?.summary} <a id="change-path" href="/path">Change path</a></p>
    ${upNext(next, later.length > 0)}
    <div class="tallies">
      ${countCard("lab", "labs passed")} ${countCard("lesson", "lessons read")}
      <p class="card"><span><b>${records.length - due}</b> quiz answers known</span>
        <a id="to-quizzes" href="/quiz">${due > 0 ? `${due} to review` : "Take a quiz"}</a></p>
    </div>
    <h2>Every step</h2>
    <ol class="rows">${onPath.map(stepRow)}</ol>
    ${unreleasedList(later)}
  </div>`;
  return { title: "Your progress", body };
}

function upNext(next: StepProgress | undefined, isMoreToCome: boolean): Html {
  const finished = isMoreToCome
    ? "You have finished all that is out"
    : "You have finished this path";
  const [eyebrow, name, href, action] = next
    ? [`Up next · ${duration(next.minutes)}`, stepName(next), addressOf(next.file), "Continue"]
    : hasFinal()
      ? [finished, "The final assessment", "/quiz/final", "Take it"]
      : [finished, "See what has stuck", "/quiz", "Take a quiz"];
  return html`<div class="card callout">
    <div><p class="eyebrow">${eyebrow}</p><h2>${name}</h2></div>
    <a id="up-next" class="button primary" href="${href}">${action}</a>
  </div>`;
}
