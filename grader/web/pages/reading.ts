import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../engine/course/paths.ts";
import { duration } from "../../engine/course/syllabus.ts";
import { html } from "../../engine/report/html/html.ts";
import { type CourseProgress, placeOf } from "../course-progress.ts";
import { publicFile } from "../files.ts";
import { readArticle } from "../markdown.ts";
import type { Page } from "./frame.ts";
import { link, neighbours, quizButton } from "./parts.ts";

/** A lesson, or any other Markdown file of the kit. */
export function readingPage(course: CourseProgress, file: string): Page {
  const { title, body: text } = readArticle(file);
  const place = placeOf(course, file);
  const { step } = place;
  const ending =
    step &&
    html`<div class="actions">
      <form method="post" action="/read">
        <button class="primary" name="lesson" value="${file}">Mark as read and continue</button>
      </form>
      ${quizButton("Quiz me on this", step.id)}
    </div>
    ${neighbours(place)}`;
  const body = html`<article class="column">
    <p class="eyebrow">${step ? `Lesson · ${duration(step.minutes)}` : "Reference"}</p>
    <h1>${title}</h1>
    <div class="prose">${text}</div>
    ${ending}
  </article>`;
  return { title, body };
}

export function docsPage(): Page {
  const docs = readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`);
  const rows = ["README.md", "course/README.md", ...docs.sort()]
    .filter((file) => file.endsWith(".md") && publicFile(file))
    .map(
      (href) =>
        html`<li>${link({ href, title: readArticle(href).title })} <small>${href}</small></li>`,
    );
  return {
    title: "Docs",
    body: html`<div class="column"><h1>Docs</h1><ul class="rows">${rows}</ul></div>`,
  };
}
