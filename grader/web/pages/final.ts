import { type Html, html } from "../../engine/report/html/html.ts";
import {
  FINAL_ANSWERS,
  type Final,
  type Question,
  type QuestionView,
  readAnswer,
  scoreAnswers,
  type Topic,
} from "../../quiz/index.ts";
import type { Page } from "./frame.ts";
import { meter } from "./parts.ts";
import { answerForm, type Draft, explanation, questionText, topicReport } from "./question.ts";

type Answers = Record<string, string>;

/** Nothing is judged until every answer is in. */
export function finalPage({ questions, keyed, topics }: Final, answers: Answers): Page {
  const isOpen = questions.map((it) => readAnswer(it, answers[it.id] ?? "").problem !== undefined);
  const firstOpen = isOpen.indexOf(true) + 1;
  const cells = isOpen.map(
    (open, index) => html`<a class="button ${!open && "answered"}" href="/quiz/final/${index + 1}"
      aria-label="Question ${index + 1}, ${open ? "open" : "answered"}">${index + 1}</a>`,
  );
  const file = html`<code>labs/${FINAL_ANSWERS}</code>`;
  const unfinished = html`<p class="lead">${questions.length} questions, with no verdict until all are
      answered. Each answer is saved in ${file}, so you can stop and come back.</p>
    <p><a class="button primary" href="/quiz/final/${firstOpen}">${
      isOpen.includes(false) ? "Go on" : "Begin"
    }</a></p>`;
  const finished = (): Html =>
    keyed
      ? results(keyed, answers, topics)
      : html`<p class="lead">All answered. Hand in ${file} with your labs to have it scored.</p>`;

  const body = html`<div class="column">
    <h1>The final assessment</h1>
    ${firstOpen > 0 ? unfinished : finished()}
    <h2>Your answers</h2>
    <nav class="numbers" aria-label="Questions">${cells}</nav>
  </div>`;
  return { title: "The final assessment", body };
}

function results(keyed: Question[], answers: Answers, topics: Topic[]): Html {
  const report = scoreAnswers(keyed, answers, topics);
  const missed = report.questions.map(
    ({ view, verdict }, index) =>
      verdict?.correct === false &&
      html`<details class="tools">
        <summary>Why question ${index + 1} was wrong</summary>
        ${questionText(view)} ${explanation(view, verdict)}
      </details>`,
  );
  return html`<p class="headline">${report.score} of ${report.max} right</p>
    ${topicReport(report)} ${missed}`;
}

export function finalQuestionPage({ questions }: Final, view: QuestionView, draft: Draft): Page {
  const before = questions.indexOf(view);
  const title = `Question ${before + 1} of ${questions.length}`;
  const actions = html`<button class="primary">Save and go on</button>
    <a class="button quiet" href="${before + 2}">Skip</a>
    <a class="button quiet" href="/quiz/final">All questions</a>`;
  const body = html`<div class="column question">
    <h1 class="eyebrow">${title} · The final assessment</h1>
    ${meter({ score: before, max: questions.length }, "Questions before this one")}
    ${questionText(view)} ${answerForm(view, draft, actions)}
  </div>`;
  return { title, body };
}
