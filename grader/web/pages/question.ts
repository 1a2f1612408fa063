// A question, its verdict and a report by topic, for practice and for the final.

import { type Html, html } from "../../engine/report/html/html.ts";
import {
  type AnswerFeedback,
  type ExplainedOption,
  type Kind,
  type QuestionView,
  type QuizAnswer,
  type QuizScore,
  readAnswer,
} from "../../quiz/index.ts";
import type { Option } from "../../quiz/question.ts";
import { phrase, prose } from "../markdown.ts";
import { link, scored } from "./parts.ts";

/** What was given before, and why it could not be read, if it could not. */
export interface Draft {
  typed: string;
  problem?: string;
}

const HOW: Record<Kind, string> = {
  single: "Choose one.",
  multiple: "Choose all that apply.",
  order: "Put them in order, first at the top.",
  code: "Give the error code, with its sign.",
  fault: "Choose the message. → is from the client, ← from the server.",
};

/** An answer that was refused. The page gets it back in its address, so that Back and Reload send no form again. */
export function refusedDraft(view: QuestionView, typed: string): Draft {
  // A form has no letters to type, so nothing chosen gets a message of its own.
  if (view.kind !== "code" && typed === "") return { typed, problem: "Choose an answer first." };
  return { typed, problem: readAnswer(view, typed).problem };
}

export function questionText({ ask, revision }: QuestionView): Html {
  return html`${revision && html`<p><span class="badge">revision ${revision}</span></p>`}
    <div class="ask prose">${prose(ask)}</div>`;
}

/** It takes a view, so no key can reach the page. */
export function answerForm(view: QuestionView, draft: Draft | undefined, actions: Html): Html {
  const problem = draft?.problem;
  return html`<form method="post">
    <fieldset><legend>${HOW[view.kind]}</legend>${fields(view, draft?.typed ?? "")}</fieldset>
    ${problem && html`<p class="fail" role="alert">${problem}</p>`}
    <div class="actions">${actions}</div>
  </form>`;
}

/** An answer that can no longer be changed. */
export function givenAnswer(view: QuestionView, typed: string): Html {
  return html`<fieldset disabled><legend>Your answer</legend>${fields(view, typed)}</fieldset>`;
}

function fields(view: QuestionView, typed: string): Html {
  const { kind, options } = view;
  if (kind === "code") {
    return html`<input class="code-answer" name="answer" value="${typed}" aria-label="Error code"
      autocomplete="off" required autofocus>`;
  }
  const parsed = readAnswer(view, typed);
  const given = parsed.problem === undefined ? parsed.answer : [];
  if (kind === "order") {
    const steps = options.toSorted((a, b) => given.indexOf(a.label) - given.indexOf(b.label));
    const rows = steps.map(
      (option, at) => html`<li class="option">
        <input type="hidden" name="answer" value="${option.label}">
        <span id="option-${option.label}">${optionText(kind, option)}</span>
        ${moveButton(option, "up", "↑")} ${moveButton(option, "down", "↓", at === 0)}
      </li>`,
    );
    return html`<ol class="options ordered">${rows}</ol>`;
  }
  const type = kind === "multiple" ? html`type="checkbox"` : html`type="radio" required`;
  const rows = options.map(
    (option) => html`<label class="option">
      <input ${type} name="answer" value="${option.label}" aria-keyshortcuts="${option.label}"
        ${given.includes(option.label) && "checked"}>
      <span>${optionText(kind, option)}</span> <kbd aria-hidden="true">${option.label}</kbd>
    </label>`,
  );
  return html`<div class="options">${rows}</div>`;
}

function moveButton({ label }: Option, direction: string, arrow: string, hasFocus = false): Html {
  return html`<button type="button" data-move="${direction}" aria-label="Move ${direction}"
    aria-describedby="option-${label}" ${hasFocus && "data-focus"}>${arrow}</button>`;
}

function optionText(kind: Kind, { text }: Option): Html {
  return kind === "fault" || kind === "code" ? html`<samp>${text}</samp>` : phrase(text);
}

export function explanation({ kind }: QuestionView, verdict: AnswerFeedback): Html {
  const { correct, options, given, see } = verdict;
  const row = (option: ExplainedOption, index: number): Html => {
    const [state, sign, remark] =
      kind === "order" ? placeMarks(option, index, given) : choiceMarks(option);
    return html`<li class="option ${state}">
      <b aria-hidden="true">${sign}</b>
      <span>${optionText(kind, option)} ${remark && html`<span class="badge">${remark}</span>`}
        <small>${phrase(option.why)}</small></span>
    </li>`;
  };
  const headline = correct
    ? "Right."
    : `Not quite.${kind === "order" ? " This is the order:" : ""}`;
  return html`<p id="quiz-verdict" class="headline ${correct ? "pass" : "fail"}">${headline}</p>
    <ul class="options">${options.map(row)}</ul>
    <p class="muted">More: ${link(see)}</p>`;
}

type Marks = [state: string, sign: string, remark?: string];

function choiceMarks({ right, chosen }: ExplainedOption): Marks {
  if (right) return ["right", "✓", chosen ? "You chose this: right" : "You missed this"];
  return chosen ? ["wrong", "✗", "You chose this: wrong"] : ["", "·"];
}

function placeMarks({ right, label }: ExplainedOption, index: number, given: QuizAnswer): Marks {
  const place = String(index + 1);
  return right ? ["right", place] : ["", place, `You had this at ${given.indexOf(label) + 1}`];
}

export function topicReport({ topics }: QuizScore): Html {
  const rows = topics.map(
    (topic) => html`<li>
      <span>${topic.title} ${topic.reread.map((it) => html`<small>Reread ${link(it)}</small>`)}</span>
      ${scored(topic, topic.title)}
    </li>`,
  );
  return html`<ul class="rows report">${rows}</ul>`;
}
