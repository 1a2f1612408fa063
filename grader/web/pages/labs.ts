import { duration } from "../../engine/course/syllabus.ts";
import { html } from "../../engine/report/html/html.ts";
import { fraction } from "../../engine/report/text.ts";
import { byTrack } from "../../learn/tracks.ts";
import type { CourseProgress } from "../course-progress.ts";
import type { Page } from "./frame.ts";
import { stepRow, unreleasedList } from "./parts.ts";

export function labsPage({ labs, tracks, unreleased }: CourseProgress): Page {
  const sections = byTrack(labs, tracks).map(([title, steps]) => {
    const passed = { score: steps.filter(({ isDone }) => isDone).length, max: steps.length };
    const minutes = steps.reduce((sum, step) => sum + step.minutes, 0);
    return html`<h2>${title}</h2>
      <p class="eyebrow">${fraction(passed)} passed · about ${duration(minutes)}</p>
      <ol class="rows">${steps.map(stepRow)}</ol>`;
  });
  const body = html`<div class="column" id="page-labs" data-live>
    <h1>Labs</h1>
    <p class="lead">Every lab, by track. A <a id="labs-path" href="/path">path</a> puts them in
      order, and adds the lessons.</p>
    ${sections} ${unreleasedList(unreleased)}
  </div>`;
  return { title: "Labs", body };
}
