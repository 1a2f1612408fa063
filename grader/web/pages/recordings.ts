import { diagramHtml } from "../../engine/report/html/diagram.ts";
import { type Html, html } from "../../engine/report/html/html.ts";
import { plain, plural } from "../../engine/report/text.ts";
import { clip } from "../../engine/wire/json.ts";
import {
  errorsIn,
  type Moment,
  type Run,
  sequenceOfMoments,
} from "../../workbench/tap/recording.ts";
import type { Page } from "./frame.ts";

const MAX_STEPS = 500;
const MAX_LENGTH = 20_000;

export function recordingsPage(names: string[]): Page {
  const rows = names.map(
    (name) =>
      html`<li><a href="/recordings/${encodeURIComponent(name)}">${plain(name)}</a> <span></span></li>`,
  );
  const body = html`<div class="column">
    <h1>Recordings</h1>
    <p class="lead">What real hosts and their servers said to each other, newest first.</p>
    <p>To make one, give your host the entry that <code>node mcplab config TARGET --tap</code> prints.
      <a href="/docs/call.md#tap">More about tap</a></p>
    ${rows.length > 0 ? html`<ul class="rows">${rows}</ul>` : html`<p class="muted">There are none yet.</p>`}
  </div>`;
  return { title: "Recordings", body };
}

export function recordingPage(name: string, runs: Run[]): Page {
  const sections = runs.map((run) => {
    const errors = errorsIn(run);
    return html`<p><code>${plain(run.command)}</code></p>
      <p class="${errors > 0 ? "fail" : "muted"}">Started ${plain(run.started)} · ${plural(errors, "broken rule")}</p>
      ${momentsDiagram(run.moments, "the host")}`;
  });
  const body = html`<div class="column recording">
    <p class="eyebrow"><a href="/recordings">Recordings</a></p>
    <h1>${plain(name)}</h1>
    ${sections}
  </div>`;
  return { title: plain(name), body };
}

/** Of a long conversation, the last steps, and the first of those that break a rule. */
export function momentsDiagram(moments: Moment[], client: string, server?: string): Html {
  const { steps: all, ...sequence } = sequenceOfMoments(moments, client);
  const broken = all.slice(0, -MAX_STEPS).filter(({ breaches }) => breaches?.length);
  const steps = [...broken.slice(0, MAX_STEPS), ...all.slice(-MAX_STEPS)].map((step) => ({
    ...step,
    text: clip(step.text, MAX_LENGTH),
  }));
  const extent =
    steps.length < all.length ? `${steps.length} of ${all.length} steps are shown.` : undefined;
  return diagramHtml({ ...sequence, student: server ?? sequence.student, steps, extent });
}
