import { html } from "../../engine/report/html/html.ts";
import { plural } from "../../engine/report/text.ts";
import { type TopicProgress, viewOf } from "../../quiz/index.ts";
import type { CourseProgress } from "../course-progress.ts";
import { addressOf } from "../files.ts";
import type { Round, Turn } from "../practice-quiz.ts";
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
      until you get it right twice in a row.</p>
    <div class="actions">
      ${quizButton("A round from the whole course", "", "primary")}
      <a class="button" href="/quiz/final">The final assessment</a>
    </div>
    <h2>By topic</h2>
    <form method="post" action="/quiz"><ul id="quiz-topics" class="rows" data-live>${rows}</ul></form>
  </div>`;
  return { title: "Quizzes", body };
}

export function turnPage({ turns, banks }: Round, turn: Turn, draft?: Draft): Page {
  const { verdict, isSecondTry } = turn;
  const view = viewOf(turn.question);
  const lap = turns.filter((it) => it.isSecondTry === isSecondTry);
  const done = { score: lap.indexOf(turn) + Number(verdict !== undefined), max: lap.length };
  const title = `${isSecondTry ? "Second try" : "Question"} ${lap.indexOf(turn) + 1} of ${lap.length}`;
  const onward = turns.indexOf(turn) + 2;

  const rest = verdict
    ? html`${explanation(view, verdict)}
      <div class="actions">
        <a class="button primary" href="${onward}" aria-describedby="quiz-verdict" data-focus>${
          onward > turns.length ? "See how you did" : "Next question"
        }</a>
      </div>`
    : answerForm(
        view,
        draft,
        html`<button class="primary">Answer</button> <a class="button quiet" href="${onward}">Skip</a>`,
      );
  const body = html`<div class="column question">
    <h1 class="eyebrow">${title} · ${banks.topics.find(({ id }) => id === view.topic)?.title}</h1>
    ${meter(done, "Questions done")} ${questionText(view)} ${rest}
  </div>`;
  return { title, body };
}

export function roundPage({ next }: CourseProgress, round: Round): Page {
  const report = round.score();
  const missed = report.max - report.score;
  const remark =
    missed > 0 ? `${plural(missed, "missed question")} will come back.` : "None missed.";
  const title = report.max > 0 ? `${report.score} of ${report.max} right` : "Nothing was answered";
  const body = html`<div class="column">
    <p class="eyebrow">Your round</p>
    <h1>${title}</h1>
    ${report.max > 0 && html`<p class="lead">${remark}</p>${topicReport(report)}`}
    <div class="actions">
      ${next && html`<a class="button primary" href="${addressOf(next.file)}">Go on to ${stepName(next)}</a>`}
      ${quizButton("Another round", round.topic)}
    </div>
  </div>`;
  return { title, body };
}
