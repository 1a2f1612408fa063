// The panel in which a learner calls their own server.

import type { Lab, LabName } from "../../engine/course/lab.ts";
import { type Html, html, verbatim } from "../../engine/report/html/html.ts";
import { plain } from "../../engine/report/text.ts";
import { type Json, type JsonObject, textOf } from "../../engine/wire/json.ts";
import { errorText, hasFailed, resultText } from "../../workbench/call/describe.ts";
import { type Field, fieldsIn, kindName, spell } from "../../workbench/call/fields.ts";
import { type Item, itemsOfListing } from "../../workbench/call/surface.ts";
import { LISTS, type ListName } from "../../workbench/lists.ts";
import { NOT_FOR_MODEL, type Trial } from "../trial.ts";
import { isVisibleTo, type ViewHost } from "../view-host.ts";
import { SANDBOX } from "../view-policy.ts";
import { momentsDiagram } from "./recordings.ts";

const VERBS: Record<ListName, string> = {
  tools: "Call",
  resources: "Read",
  resourceTemplates: "Read",
  prompts: "Get",
};

export const inputName = (argument: string): string => `argument.${argument}`;

/** Nothing runs until its button is pressed. */
export function tryItPanel(lab: Lab): Html | undefined {
  if (!lab.run?.server) return undefined;
  return html`<section class="card try-it" aria-labelledby="try-title">
    <h2 id="try-title">Try it</h2>
    <div id="try-body" tabindex="-1">${startRow(lab, "Call your own server, and see each message.", "Start my server")}</div>
    <p id="try-problem" class="fail" role="alert"></p>
  </section>`;
}

/** The panel's body. `sent` is the form that was just sent. */
export function trialHtml(lab: LabName, trial: Trial, sent: URLSearchParams): Html {
  const { session, listings, mask } = trial;
  const text = (value: string) => plain(mask(value));
  const chosen = sent.get("name");

  function itemForm(list: ListName, { name, description, schema }: Item, definition: Json): Html {
    const values = name === chosen && !sent.has("action") ? sent : new URLSearchParams();
    const uri = html`<label><span>URI</span> <input type="text" name="uri" value="${values.get("uri") ?? name}"></label>`;
    const inputs =
      list === "resourceTemplates" ? uri : fieldsIn(schema).map((it) => input(it, values));
    const fields = html`<input type="hidden" name="name" value="${name}">${inputs}<button class="primary">${VERBS[list]}</button>`;
    return html`<details ${name === chosen && "open"}>
      <summary><code>${text(name)}</code></summary>
      ${description && html`<p class="muted">${text(description)}</p>`}
      ${list === "tools" && !isVisibleTo("model", definition) ? html`<p>${NOT_FOR_MODEL}</p>` : form(lab, fields)}
      ${name === chosen && result(lab, trial, name)}
    </details>`;
  }

  const sections = listings
    .filter(({ definitions, problem }) => definitions.length > 0 || problem)
    .map(
      (it) => html`<h3 class="eyebrow">${LISTS[it.list].title}</h3>
      ${it.problem && html`<p class="fail">${text(it.problem)}</p>`}
      ${itemsOfListing(it).map((item, at) => itemForm(it.list, item, it.definitions[at]))}`,
    );
  const isListed = listings.flatMap(itemsOfListing).some(({ name }) => name === chosen);
  const status = session
    ? text(`${textOf(session.serverInfo.name)} speaks ${session.revision}.`)
    : "Your server is not running.";
  return html`<div id="try-body">${startRow(lab, status, "Start again")} ${sections} ${!isListed && result(lab, trial, chosen)}</div>`;
}

function result(lab: LabName, trial: Trial, name: string | null): Html {
  const { outcome, question, moments, view, viewProblem, mask } = trial;
  const { result, error, problem = "" } = outcome ?? {};
  const title = !result ? "No result" : result.isError === true ? "Result, with isError" : "Result";
  const said = result ? resultText(result) : error ? errorText(error) : problem;
  return html`<div ${name !== null && html`id="try-result" tabindex="-1"`}>
    ${question && questionForm(lab, question.params, name ?? "", mask)}
    ${(view || viewProblem) && html`<p class="eyebrow">The tool's view</p>`}
    ${viewProblem && html`<p class="fail">It cannot be shown. ${plain(mask(viewProblem))}</p>`}
    ${view && html`<iframe src="/views/${view.id}" sandbox="${SANDBOX}" title="The tool's view"></iframe>`}
    ${view && html`<div id="try-log">${logHtml(trial, view)}</div>`}
    ${outcome && html`<p class="eyebrow ${hasFailed(outcome) && "fail"}">${title}</p>${verbatim(mask(said))}`}
    ${!view && moments.length > 0 && momentsDiagram(moments, "this page")}
  </div>`;
}

/** The part under a view, which changes with each of the view's messages. */
export function logHtml({ moments, mask }: Trial, view: ViewHost): Html {
  const { problems, policy, modelContext } = view;
  const masked = view.moments.map((it) => ({ ...it, text: mask(it.text) }));
  return html`${[...problems].map((it) => html`<p class="fail">${plain(mask(it))}</p>`)}
    <p class="muted">Its policy: ${plain(mask(policy.sentences.join(" "))) || "no network."}</p>
    ${modelContext && html`<p class="eyebrow">What the view tells the model</p>${verbatim(mask(resultText(modelContext)))}`}
    ${masked.length > 0 ? momentsDiagram(masked, "this page", "the view") : html`<p class="muted">The view has sent nothing yet.</p>`}
    ${momentsDiagram(moments, "this page")}`;
}

function questionForm(
  lab: LabName,
  { message, url, requestedSchema }: JsonObject,
  name: string,
  mask: Trial["mask"],
): Html {
  const inputs = fieldsIn(requestedSchema).map((it) => input(it, new URLSearchParams(), true));
  const fields = html`<p><b>Your server asks:</b> ${plain(mask(textOf(message)))}</p>
    ${url !== undefined && verbatim(mask(textOf(url)))}
    <input type="hidden" name="name" value="${name}">${inputs}
    <button class="primary" name="action" value="accept">Accept</button>
    <button name="action" value="decline" formnovalidate>Decline</button>
    <button name="action" value="cancel" formnovalidate>Cancel</button>`;
  return html`<div class="note">${form(lab, fields)}</div>`;
}

/** A tool's required argument may be left out, to see what the server does then. */
function input(field: Field, values: URLSearchParams, isAnswer = false): Html {
  const name = inputName(field.name);
  const preset = field.default === undefined ? "" : spell(field.default);
  const value = values.get(name) ?? (isAnswer ? preset : "");
  const choices = field.isClosed
    ? field.choices.map(spell)
    : field.types.join() === "boolean"
      ? ["true", "false"]
      : undefined;
  const required = isAnswer && field.required && "required";
  const options = ["", ...(choices ?? [])].map(
    (choice) =>
      html`<option value="${choice}" ${choice === value && "selected"}>${plain(choice)}</option>`,
  );
  return html`<label>
    <span>${plain(field.name)} <small>${plain(kindName(field))}${!field.required && ", optional"}</small></span>
    ${
      choices
        ? html`<select name="${name}" ${required}>${options}</select>`
        : html`<input type="text" name="${name}" value="${value}" placeholder="${preset}" autocomplete="off" ${required}>`
    }
    ${field.description && html`<small>${plain(field.description)}</small>`}
  </label>`;
}

function startRow(lab: LabName, status: string, label: string): Html {
  return html`<div class="try-start"><span class="muted">${status}</span> ${form(lab, html`<button>${label}</button>`)}</div>`;
}

function form({ folder }: LabName, content: Html): Html {
  return html`<form method="post" action="/labs/${folder}/try">${content}</form>`;
}
