import type { Lab } from "../../engine/course/lab.ts";
import { type Html, html } from "../../engine/report/html/html.ts";
import { plain } from "../../engine/report/text.ts";
import type { Difference } from "../../learn/differences.ts";
import { highlight } from "../highlight.ts";
import type { Page } from "./frame.ts";
import { checksAddress } from "./lab.ts";

const KINDS: Record<string, string> = { "-": "yours", "+": "reference" };

export function spoilerPage(lab: Lab): Page {
  const body = html`<div class="column">
    <h1>You have not passed ${lab.folder} yet</h1>
    <p class="lead">The solution teaches most once you have one of your own to hold against it.</p>
    <div class="actions">
      <a class="button primary" href="${checksAddress(lab)}">Back to the lab</a>
      <a class="button" href="?anyway=yes">Show it anyway</a>
    </div>
  </div>`;
  return { title: `Solution: ${lab.title}`, body };
}

export function solutionPage(lab: Lab, differences: Difference[]): Page {
  const legend = html`<span class="fail">− yours</span> and <span class="pass">+ the reference</span>.
    It is one good way, not the only one.`;
  const body = html`<div class="column wide">
    <p class="eyebrow">Solution</p>
    <h1>${lab.title}</h1>
    <p class="lead">${differences.length > 0 ? legend : "Your code is the reference, line for line."}</p>
    ${differences.map(hunk)}
    <div class="actions"><a class="button" href="${checksAddress(lab)}">Back to the lab</a></div>
  </div>`;
  return { title: `Solution: ${lab.title}`, body };
}

function hunk({ location, lines }: Difference): Html {
  const rows = lines.map((line) => {
    const sign = line.charAt(0);
    return html`<span class="line ${KINDS[sign]}" data-line="${sign}"><span>${highlight(
      plain(line.slice(1)),
      "ts",
    )}</span></span>`;
  });
  return html`<figure class="excerpt"><figcaption>${location}</figcaption><pre>${rows}</pre></figure>`;
}
