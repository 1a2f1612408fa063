import { type Html, html } from "../../engine/report/html/html.ts";
import { plural } from "../../engine/report/text.ts";
import {
  editionOf,
  FINAL_ANSWERS,
  type Final,
  type FinalProgress,
  type QuestionView,
  type QuizScore,
} from "../../quiz/index.ts";
import type { Page } from "./frame.ts";
import { meter } from "./parts.ts";
import {
  answerForm,
  type Draft,
  explanation,
  givenAnswer,
  questionText,
  topicReport,
} from "./question.ts";

const RETAKE = html`To try again, for practice: <code>node mcplab quiz final --again</code>`;

/** There is a report only when every answer is in, and this copy has the key. */
export function finalPage(
  { questions, keyed }: Final,
  progress: FinalProgress,
  report?: QuizScore,
): Page {
  const isOpen = questions.map((question) => progress.open.includes(question));
  const firstOpen = isOpen.indexOf(true) + 1;
  const cells = isOpen.map(
    (open, index) => html`<a class="button ${!open && "answered"}" href="/quiz/final/${index + 1}"
      aria-label="Question ${index + 1}, ${open ? "open" : "answered"}">${index + 1}</a>`,
  );
  const file = html`<code>labs/${FINAL_ANSWERS}</code>`;
  const unfinished = html`<p class="lead">${questions.length} questions, with no score until all are
      answered. Each answer is saved in ${file}, so you can stop and come back.
      ${keyed && !progress.firstAttempt && "You can change answers until you give the last one."}</p>
    ${progress.notice && html`<p class="note">${progress.notice}</p>`}
    <p><a class="button primary" href="/quiz/final/${firstOpen}">${
      isOpen.includes(false) ? `Go on: ${progress.open.length} left` : "Begin"
    }</a></p>`;
  const finished = report
    ? results(report)
    : html`<p class="lead">All answered. Hand in ${file} with your labs to have it scored.</p>`;

  const body = html`<div class="column">
    <h1>The final assessment</h1>
    ${firstOpen > 0 ? unfinished : finished}
    <h2>Your answers</h2>
    <nav class="numbers" aria-label="Questions">${cells}</nav>
  </div>`;
  return { title: "The final assessment", body };
}

function results(report: QuizScore): Html {
  const missed = report.questions.map(
    ({ view, verdict }, index) =>
      verdict?.correct === false &&
      html`<details class="tools">
        <summary>Why question ${index + 1} was wrong</summary>
        ${questionText(view)} ${explanation(view, verdict)}
      </details>`,
  );
  return html`<p class="headline">${report.score} of ${report.max} right</p>
    ${report.notes?.map((note) => html`<p class="note">${note}</p>`)}
    ${topicReport(report)} ${missed}
    <p class="muted">${RETAKE}</p>`;
}

/** The next question that has no answer, or else the page of all questions. */
export function nextOpenPage(
  { questions }: Final,
  { open }: FinalProgress,
  view: QuestionView,
): string {
  const here = questions.indexOf(view);
  const next = questions.findIndex((question, at) => at > here && open.includes(question));
  return next < 0 ? "/quiz/final" : `/quiz/final/${next + 1}`;
}

export function finalQuestionPage(
  final: Final,
  view: QuestionView,
  draft: Draft,
  progress: FinalProgress,
): Page {
  const ends = final.keyed && progress.open.length === 1 && progress.open[0] === view;
  const actions = html`<input type="hidden" name="edition" value="${editionOf(view)}">
    <button class="primary">${ends ? "Save and see your score" : "Save and go on"}</button>
    ${navigation(nextOpenPage(final, progress, view), "Skip")}`;
  const left = html`<p class="muted">${plural(progress.open.length, "question")} still to answer.</p>`;
  const warning = html`<p class="note">This is the last open question. Once it is saved, no answer
    can be changed.</p>`;
  return questionPage(
    final,
    view,
    html`${answerForm(view, draft, actions)} ${ends ? warning : left}`,
  );
}

export function lockedQuestionPage(final: Final, view: QuestionView, typed: string): Page {
  const rest = html`${givenAnswer(view, typed)}
    <p class="muted">The final has been scored, so your first attempt stands. ${RETAKE}</p>
    <div class="actions">${navigation(final.questions.indexOf(view) + 2, "Next")}</div>`;
  return questionPage(final, view, rest);
}

function navigation(address: string | number, next: string): Html {
  return html`<a class="button quiet" href="${address}">${next}</a>
    <a class="button quiet" href="/quiz/final">All questions</a>`;
}

function questionPage({ questions }: Final, view: QuestionView, rest: Html): Page {
  const before = questions.indexOf(view);
  const title = `Question ${before + 1} of ${questions.length}`;
  const body = html`<div class="column question">
    <h1 class="eyebrow">${title} · The final assessment</h1>
    ${meter({ score: before, max: questions.length }, "Questions before this one")}
    ${questionText(view)} ${rest}
  </div>`;
  return { title, body };
}
