import { hasFinal } from "../../engine/course/handout.ts";
import { html } from "../../engine/report/html/html.ts";
import { closingRemark, judge, type TopicProgress, viewOf } from "../../quiz/index.ts";
import type { CourseProgress } from "../course-progress.ts";
import { addressOf } from "../files.ts";
import { type PracticeQuiz, type QuizItem, scoreQuiz } from "../practice-quiz.ts";
import type { Page } from "./frame.ts";
import { meter, quizButton, scored, stepName } from "./parts.ts";
import { answerForm, type Draft, explanation, questionText, topicReport } from "./question.ts";

export function topicsPage(topics: TopicProgress[]): Page {
  const rows = topics.map(
    ({ id, title, known, total, due }) => html`<li>
      <button id="topic-${id}" class="as-link" name="topic" value="${id}">${title}</button>
      ${due > 0 && html`<span class="badge">${due} to review</span>`}
      ${scored({ score: known, max: total }, title)}
    </li>`,
  );
  const body = html`<div class="column">
    <h1>Quizzes</h1>
    <p class="lead">Every option is explained once you have answered. What you miss comes back,
      until you get it right in two later quizzes in a row. The second try within a quiz does not count.</p>
    <div class="actions">
      ${quizButton("A quiz from the whole course", "", "primary")}
      ${hasFinal() && html`<a class="button" href="/quiz/final">The final assessment</a>`}
    </div>
    <h2>By topic</h2>
    <form method="post" action="/quiz"><ul id="quiz-topics" class="rows" data-live>${rows}</ul></form>
  </div>`;
  return { title: "Quizzes", body };
}

export function itemPage({ items, topics }: PracticeQuiz, item: QuizItem, draft?: Draft): Page {
  const { question, given, isSecondTry } = item;
  const feedback = given && judge(question, given);
  const view = viewOf(question);
  const sameTry = items.filter((it) => it.isSecondTry === isSecondTry);
  const done = {
    score: sameTry.indexOf(item) + Number(feedback !== undefined),
    max: sameTry.length,
  };
  const title = `${isSecondTry ? "Second try" : "Question"} ${sameTry.indexOf(item) + 1} of ${sameTry.length}`;
  const next = items.indexOf(item) + 2;

  const rest = feedback
    ? html`${explanation(view, feedback)}
      <div class="actions">
        <a class="button primary" href="${next}" aria-describedby="quiz-verdict" data-focus>${
          next > items.length ? "See how you did" : "Next question"
        }</a>
      </div>`
    : answerForm(
        view,
        draft,
        html`<button class="primary">Answer</button> <a class="button quiet" href="${next}">Skip</a>`,
      );
  const body = html`<div class="column question">
    <h1 class="eyebrow">${title} · ${topics.find(({ id }) => id === view.topic)?.title}</h1>
    ${meter(done, "Questions done")} ${questionText(view)} ${rest}
  </div>`;
  return { title, body };
}

export function scorePage({ next }: CourseProgress, quiz: PracticeQuiz): Page {
  const report = scoreQuiz(quiz);
  const missed = report.max - report.score;
  const skipped = quiz.items.filter(({ given, isSecondTry }) => !given && !isSecondTry).length;
  const remark = closingRemark(missed, skipped);
  const title = report.max > 0 ? `${report.score} of ${report.max} right` : "Nothing was answered";
  const body = html`<div class="column">
    <p class="eyebrow">Your quiz</p>
    <h1>${title}</h1>
    ${report.max > 0 && html`<p class="lead">${remark}</p>${topicReport(report)}`}
    <div class="actions">
      ${next && html`<a class="button primary" href="${addressOf(next.file)}">Go on to ${stepName(next)}</a>`}
      ${quizButton("Another quiz", quiz.topic)}
    </div>
  </div>`;
  return { title, body };
}
