// The checks of one lab that a student should look at, each with its conversation.

import { diagramHtml } from "../../engine/report/html/diagram.ts";
import { type Content, type Html, html, verbatim } from "../../engine/report/html/html.ts";
import { plural } from "../../engine/report/text.ts";
import { type CheckView, MARKS, type Room, viewOf } from "../../engine/report/view.ts";
import { type CheckResult, isMistake, type LabResult, total } from "../../engine/score/result.ts";
import { clip } from "../../engine/wire/json.ts";
import { type Cause, cardsOf } from "./causes.ts";
import { card, checkAnchor, ruleOf, short, table } from "./parts.ts";

/** Characters of diagrams and output in one lab, so that code that floods makes no huge page. */
const LAB_BUDGET = 80_000;
const MESSAGE_LENGTH = 1000;
const ROOM: Room = { steps: 14, afterFault: 2, length: MESSAGE_LENGTH };
const OUTPUT_LENGTH = 1500;
const OPEN_CARDS = 3;

export function checkCards(lab: LabResult, privateChecks: string[]): Content {
  const having = (wanted: string) => lab.checks.filter(({ status }) => status === wanted);
  const unwritten = having("fail").filter(({ todo }) => todo);
  const others = having("fail").filter((check) => !check.todo && !isMistake(check));
  let room = LAB_BUDGET;

  function evidence({ sequence, output }: CheckView): Content {
    if (!sequence && !output) return undefined;
    const drawn =
      room > 0 ? html`${sequence && diagramHtml(sequence)}${output && printed(output)}` : undefined;
    room -= String(drawn ?? "").length;
    return room > 0
      ? drawn
      : html`<p class="muted">This page has no room for the conversation.</p>`;
  }

  function causeCard(checks: Cause, isOpen: boolean): Html {
    const [check] = checks;
    const { id, status, category } = check;
    const view = viewOf(check, ROOM);
    const { mark, title, message, place } = view;
    const isAlone = checks.length === 1;
    const lost = `${plural(total(checks).max, "point")} lost`;
    const cost = { fail: lost, warn: "costs nothing", skip: "does not apply", pass: "" }[status];
    const titles = checks.map((each) => html`<li>${each.title}</li>`);
    const body = [
      html`<p>${short(message, MESSAGE_LENGTH)}</p>`,
      place && html`<p class="muted">Look at <code>${short(place, 300)}</code></p>`,
      status !== "skip" && evidence(view),
      isAlone
        ? html`<p class="muted">${ruleOf(check.rule, lab.folder)}</p>`
        : html`<details><summary>Which checks</summary><ul>${titles}</ul></details>`,
      checks.every((each) => privateChecks.includes(each.id)) &&
        html`<p class="muted">Your instructor added this, so the command does not run it.</p>`,
    ];
    const heading = isAlone ? title : `${checks.length} checks, for one cause`;
    return card(
      html`<b class="${status}">${mark} ${heading}</b>`,
      isAlone ? `${category} · ${cost}` : cost,
      body,
      { id: checkAnchor(lab.id, id), isOpen },
    );
  }

  return [
    cardsOf(lab.checks.filter(isMistake)).map((cause, at) => causeCard(cause, at < OPEN_CARDS)),
    unwritten.length > 0 && todoCard(lab, unwritten),
    [others, having("warn"), having("skip")].flatMap(cardsOf).map((it) => causeCard(it, false)),
  ];
}

function printed(output: string): Html {
  const text = verbatim(clip(output, OUTPUT_LENGTH));
  return html`<details><summary>What your code printed</summary>${text}</details>`;
}

function todoCard({ todos }: LabResult, checks: CheckResult[]): Content {
  const [next] = todos;
  const rows = checks.map(({ title, todo = "", max }) => [title, `TODO ${short(todo, 20)}`, max]);
  return [
    card(
      html`<b class="fail">${MARKS.fail} ${plural(checks.length, "check")} reached an unfilled TODO</b>`,
      `${plural(total(checks).max, "point")} lost`,
      table(["Check", "#Stopped at", "#Points"], rows),
    ),
    next &&
      html`<p>Go on with TODO ${short(next.label, 20)}, at <code>${short(next.location, 200)}</code>: ${short(next.task, 200)}</p>`,
  ];
}
