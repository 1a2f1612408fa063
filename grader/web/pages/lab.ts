import type { Lab, LabName } from "../../engine/course/lab.ts";
import { displayPath } from "../../engine/course/paths.ts";
import { hasReference } from "../../engine/pick/sources.ts";
import { groupChecks } from "../../engine/report/groups.ts";
import { type Html, html } from "../../engine/report/html/html.ts";
import { caveatNotes } from "../../engine/report/terminal.ts";
import { fraction, plain, plural } from "../../engine/report/text.ts";
import { type CheckResult, type LabResult, total } from "../../engine/score/result.ts";
import { describeBackups } from "../../learn/backups.ts";
import { hintsFor } from "../../learn/hints.ts";
import { type CourseProgress, placeOf, type StepProgress } from "../course-progress.ts";
import { addressOf } from "../files.ts";
import type { LabState } from "../live.ts";
import { readArticle } from "../markdown.ts";
import { checkRow, failureCard } from "./check.ts";
import type { Page } from "./frame.ts";
import { labNumber, meter, neighbours, quizButton, scored, stepName } from "./parts.ts";
import { tryItPanel } from "./try-it.ts";

const SHOWN_TYPE_ERRORS = 5;

const briefOf = ({ folder }: LabName): string => `labs/${folder}/README.md`;

export const labAddress = (lab: LabName): string => addressOf(briefOf(lab));
export const checksAddress = (lab: LabName): string => `${labAddress(lab)}#lab-checks`;

/** The brief beside the verdict. On a narrow screen they are two tabs. */
export function labPage(course: CourseProgress, lab: Lab, state: LabState, notice?: string): Page {
  const brief = briefOf(lab);
  const place = placeOf(course, brief);
  const { verdict, trouble, typeErrors } = state;
  const result = trouble ? undefined : verdict?.result;

  const body = html`<div class="lab">
    <nav class="tabs" aria-label="This lab">
      <a href="#lab-brief">Brief</a>
      <a href="#lab-checks">Checks <span id="lab-tab-score" data-live>${result && fraction(result)}</span></a>
    </nav>
    <article id="lab-brief" class="column">
      <p class="eyebrow">Lab ${labNumber(brief)} · <code>labs/${lab.folder}</code></p>
      <h1>${lab.title}</h1>
      <div class="prose">${readArticle(brief).body}</div>
      <div class="actions">${quizButton("Quiz me on this", lab.id)}</div>
      ${neighbours(place)}
    </article>
    <section id="lab-checks" class="verdict" aria-label="Checks" tabindex="-1">
      <div class="score">
        <div id="lab-score" role="status" data-live>${result && score(result)}</div>
        <small id="lab-activity" data-live>${activity(state)}</small>
        <small id="lab-offline"><span class="pulse off"></span> Not connected</small>
      </div>
      <div id="lab-notice" tabindex="-1" data-live>${
        notice &&
        html`<p class="note">${notice.split("\n").map((line) => html`<span>${line} </span>`)}</p>`
      }</div>
      ${verdictRegion(lab, state, place.after)}
      <div id="lab-types" data-live>${typeErrors.length > 0 && typeErrorList(typeErrors)}</div>
      ${tryItPanel(lab)}
      <div id="lab-list" data-live>${result && everyCheck(result)}</div>
      ${tools(lab)}
    </section>
  </div>`;
  return { title: `${result ? `${fraction(result)} · ` : ""}${lab.title}`, body };
}

export function verdictRegion(lab: Lab, state: LabState, after?: StepProgress): Html {
  return html`<div id="lab-verdict" data-live>${verdictCard(lab, state, after)}</div>`;
}

function verdictCard(lab: Lab, { verdict, rerun, trouble }: LabState, after?: StepProgress) {
  if (trouble) return troubleCard(lab, trouble);
  if (!verdict) return undefined;
  return rerun ? rerunCard(lab, verdict.result, rerun) : failureOrPass(lab, verdict.result, after);
}

function score(result: LabResult): Html {
  return html`<b>${result.score}</b> of ${plural(result.max, "point")} ${meter(result, "Score")}`;
}

function activity({ isGrading }: LabState): Html {
  return html`<span class="pulse ${isGrading && "busy"}"></span> ${
    isGrading ? "Grading…" : "Grades each save"
  }`;
}

function troubleCard(lab: Lab, trouble: string): Html {
  return html`<div class="card failed">
    <h2>No verdict</h2>
    <p>${plain(trouble)}</p>
    ${action(lab, "grade", "Try again")}
  </div>`;
}

function rerunCard(lab: Lab, result: LabResult, check: CheckResult): Html {
  const hints = hintsFor(lab, { ...result, checks: [check] }, false);
  if (hints) return failureCard(result, hints);
  return html`<div class="card passed"><h2>✓ ${check.title}</h2><p>Grading the other checks…</p></div>`;
}

function failureOrPass(lab: Lab, result: LabResult, after?: StepProgress): Html {
  const hints = hintsFor(lab, result, false);
  const notes = caveatNotes(result).map((note) => html`<p class="note">${note}</p>`);
  if (hints) return html`${failureCard(result, hints)}${notes}`;
  const compare =
    hasReference(lab) &&
    html`<a id="lab-compare" href="solution">compare your code with the reference</a>,`;
  return html`<div class="card passed">
    <h2>✓ ${lab.folder} passes</h2>
    <p>Every check holds. See what has stuck, ${compare} or move on.</p>
    <div class="actions">
      <a id="lab-next" class="button primary" href="${after ? addressOf(after.file) : "/"}">${
        after ? `Go on to ${stepName(after)}` : "See your progress"
      }</a>
      ${quizButton("Take the quiz", lab.id)}
    </div>
  </div>${notes}`;
}

function typeErrorList(errors: string[]): Html {
  const shown = errors.slice(0, SHOWN_TYPE_ERRORS).map((error) => html`<li>${plain(error)}</li>`);
  return html`<div class="note type-errors">
    <b>${plural(errors.length, "type error")}</b> <ul>${shown}</ul>
  </div>`;
}

function everyCheck({ checks, categories }: LabResult): Html {
  const groups = groupChecks(checks).map(
    (
      { part, title, checks },
      _at,
      all,
    ) => html`${part && html`<h3 class="eyebrow part">${part}</h3>`}
      ${all.length > 1 && html`<h3 class="group">${title} <small>${fraction(total(checks))}</small></h3>`}
      ${checks.map(checkRow)}`,
  );
  const rows = Object.entries(categories).map(
    ([name, points]) => html`<li><span>${name}</span> ${scored(points, name)}</li>`,
  );
  return html`<h2>Every check</h2>
    <div class="checks">${groups}</div>
    <h2>By category</h2>
    <ul class="rows">${rows}</ul>`;
}

function tools(lab: Lab): Html {
  return html`<details class="tools">
    <summary>Start again${hasReference(lab) && ", or see the solution"}</summary>
    <p>A reset puts the skeleton back. It keeps a backup of your work first.</p>
    <div class="actions">
      ${action(lab, "reset", "Reset this lab")}
      ${hasReference(lab) && html`<a class="button" href="solution">See the solution</a>`}
    </div>
    <div id="lab-backups" data-live>${backupList(lab)}</div>
  </details>`;
}

function backupList(lab: Lab): Html | false {
  const rows = describeBackups(lab).map(
    ({ number, path, description, isComplete }) => html`<li>
      <span>${description} <small>${displayPath(path)}</small></span>
      ${isComplete && action(lab, "restore", `Bring back ${number}`, { backup: number })}
    </li>`,
  );
  return rows.length > 0 && html`<h2>Backups</h2><ul class="rows report">${rows}</ul>`;
}

function action(
  { folder }: LabName,
  name: string,
  label: string,
  fields: Record<string, number> = {},
): Html {
  const inputs = Object.entries(fields).map(
    ([key, value]) => html`<input type="hidden" name="${key}" value="${value}">`,
  );
  return html`<form method="post" action="/labs/${folder}/${name}" data-then-focus="lab-notice">
    ${inputs}<button>${label}</button>
  </form>`;
}
