// The checks of one lab that a student should look at, each with its conversation.

import { diagramHtml } from "../../engine/report/html/diagram.ts";
import { type Content, type Html, html, verbatim } from "../../engine/report/html/html.ts";
import { plural } from "../../engine/report/text.ts";
import { type CheckResult, type LabResult, total } from "../../engine/score/result.ts";
import { clip } from "../../engine/wire/json.ts";
import { byCause, type Cause, isMistake, MANY } from "./causes.ts";
import { card, checkAnchor, ruleOf, short, table } from "./parts.ts";

/** Characters of diagrams and output in one lab, so that code that floods makes no huge page. */
const LAB_BUDGET = 80_000;
const MOST_STEPS = 14;
const STEPS_AFTER_FAULT = 2;
const MESSAGE_LENGTH = 1000;
const OUTPUT_LENGTH = 1500;
const OPEN_CARDS = 3;

const MARKS = { fail: "✗", warn: "!", skip: "–", pass: "✓" };

export function checkCards(lab: LabResult, privateChecks: string[]): Content {
  const having = (wanted: string) => lab.checks.filter(({ status }) => status === wanted);
  const unwritten = having("fail").filter(({ todo }) => todo);
  const others = having("fail").filter((check) => !check.todo && !isMistake(check));
  let room = LAB_BUDGET;

  function evidence(check: CheckResult): Content {
    if (check.status === "skip" || !(check.transcript?.length || check.output)) return undefined;
    const drawn = room > 0 ? html`${conversation(check)}${printed(check)}` : undefined;
    room -= String(drawn ?? "").length;
    return room > 0
      ? drawn
      : html`<p class="muted">This page has no room for the conversation.</p>`;
  }

  function causeCard(checks: Cause, isOpen: boolean): Html {
    const [check] = checks;
    const { id, status, title, category, message = "", location } = check;
    const isAlone = checks.length === 1;
    const lost = `${plural(total(checks).max, "point")} lost`;
    const cost = { fail: lost, warn: "costs nothing", skip: "does not apply", pass: "" }[status];
    const titles = checks.map((each) => html`<li>${each.title}</li>`);
    const body = [
      html`<p>${short(message, MESSAGE_LENGTH)}</p>`,
      location && html`<p class="muted">At <code>${short(location, 200)}</code></p>`,
      evidence(check),
      isAlone
        ? html`<p class="muted">${ruleOf(check.rule, lab.folder)}</p>`
        : html`<details><summary>Which checks</summary><ul>${titles}</ul></details>`,
      checks.every((each) => privateChecks.includes(each.id)) &&
        html`<p class="muted">Your instructor added this, so the command does not run it.</p>`,
    ];
    const heading = isAlone ? title : `${checks.length} checks, for one cause`;
    return card(
      html`<b class="${status}">${MARKS[status]} ${heading}</b>`,
      isAlone ? `${category} · ${cost}` : cost,
      body,
      { id: checkAnchor(lab.id, id), isOpen },
    );
  }

  // A few checks may say the same of different conversations, and each is worth drawing.
  const toDraw = (checks: CheckResult[]) =>
    byCause(checks).flatMap((cause) =>
      cause.length >= MANY ? [cause] : cause.map((check): Cause => [check]),
    );
  return [
    toDraw(lab.checks.filter(isMistake)).map((cause, at) => causeCard(cause, at < OPEN_CARDS)),
    unwritten.length > 0 && todoCard(lab, unwritten),
    [others, having("warn"), having("skip")].flatMap(toDraw).map((it) => causeCard(it, false)),
  ];
}

/** The steps that lead up to the message at fault, or to the end. */
function conversation({ transcript = [], culprit }: CheckResult): Content {
  if (transcript.length === 0) return undefined;
  const isShort = transcript.length <= MOST_STEPS;
  const end =
    isShort || culprit === undefined ? transcript.length : culprit + 1 + STEPS_AFTER_FAULT;
  const start = Math.max(0, end - MOST_STEPS);
  const at = culprit === undefined ? undefined : culprit - start;
  const steps = transcript
    .slice(start, end)
    .map((step, index) =>
      index === at ? step : { ...step, text: clip(step.text, MESSAGE_LENGTH) },
    );
  const span = `Steps ${start + 1} to ${start + steps.length} of ${transcript.length}.`;
  return [
    diagramHtml({ transcript: steps, culprit: at }),
    steps.length < transcript.length && html`<p class="muted">${span}</p>`,
  ];
}

function printed({ output = "" }: CheckResult): Content {
  const text = clip(output.trimEnd(), OUTPUT_LENGTH);
  return (
    text && html`<details><summary>What your code printed</summary>${verbatim(text)}</details>`
  );
}

function todoCard({ todos }: LabResult, checks: CheckResult[]): Content {
  const [next] = todos;
  const rows = checks.map(({ title, todo = "", max }) => [title, `TODO ${short(todo, 20)}`, max]);
  return [
    card(
      html`<b class="fail">✗ ${plural(checks.length, "check")} reached an unfilled TODO</b>`,
      `${plural(total(checks).max, "point")} lost`,
      table(["Check", "#Stopped at", "#Points"], rows),
    ),
    next &&
      html`<p>Go on with TODO ${short(next.label, 20)}, at <code>${short(next.location, 200)}</code>: ${short(next.task, 200)}</p>`,
  ];
}
