import type { Context } from "hono";
import { getCookie } from "hono/cookie";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { type Html, html } from "../../engine/report/html/html.ts";
import { fraction, plain } from "../../engine/report/text.ts";
import { isFull } from "../../engine/score/result.ts";
import { byTrack } from "../../learn/tracks.ts";
import type { CourseProgress, StepProgress } from "../course-progress.ts";
import { addressOf } from "../files.ts";
import { meter, stepMark } from "./parts.ts";

export interface Page {
  title: string;
  /** Elements with an id and `data-live` follow the workspace without a reload. */
  body: Html;
}

const SECTIONS = [
  ["/", "Progress"],
  ["/labs", "Labs"],
  ["/quiz", "Quizzes"],
  ["/course/glossary.md", "Glossary"],
  ["/recordings", "Recordings"],
  ["/docs", "Docs"],
] as const;

export function send(c: Context, page: Page, status: ContentfulStatusCode = 200): Response {
  // There is no `course` if reading it is what went wrong.
  const course: CourseProgress | undefined = c.var.course;
  const sections = SECTIONS.map(([href, name]) => {
    const isHere = c.req.path === href || c.req.path.startsWith(`${href}/`);
    return html`<a class="nav-link" href="${href}" ${isHere && html`aria-current="true"`}>${name}</a>`;
  });
  const document = html`<!doctype html>
<html lang="en" data-theme="${getCookie(c, "mcplab-theme")}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${page.title} · mcplab</title>
  <link rel="icon" href="/icon.svg">
  <link rel="stylesheet" href="/style.css">
  <script type="module" src="/live.js"></script>
  <script type="module" src="/controls.js"></script>
  <script type="module" src="/try-it.js"></script>
</head>
<body>
  <a class="skip-link" href="#page-content">Skip to the content</a>
  <header class="top">
    <button class="menu-button" popovertarget="page-menu">Menu</button>
    <a class="brand" href="/"><img src="/icon.svg" alt="" width="24" height="24"> mcplab</a>
    <nav aria-label="Sections">${sections}</nav>
    <button id="page-theme" class="quiet" aria-label="Switch between light and dark">◐</button>
  </header>
  <nav id="page-menu" class="menu" popover aria-label="The course">
    <div class="sections">${sections}</div>
    <div id="page-steps" data-live>${course && steps(course, c.req.path)}</div>
  </nav>
  <main id="page-content" tabindex="-1">${page.body}</main>
  <p id="page-alert" role="alert"></p>
</body>
</html>`;
  return c.html(document.toString(), status);
}

export function problemPage(title: string, message: string): Page {
  const body = html`<div id="page-problem" class="column">
    <h1>${title}</h1>
    <p>${plain(message)}</p>
    <p><a class="button" href="/">Back to the course</a></p>
  </div>`;
  return { title, body };
}

function steps({ path, onPath, offPath, tracks }: CourseProgress, here: string): Html {
  const item = (step: StepProgress): Html => {
    const { id, file, title, points } = step;
    const isHere = here === `/${file}`;
    const isUnderWay = points && (points.score > 0 || step.isDone) && !isFull(points);
    return html`<li><a class="nav-link step" id="step-${id}" href="${addressOf(file)}" ${isHere && html`aria-current="page"`}>
      ${stepMark(step)} <span>${title}</span> ${isUnderWay && html`<small>${fraction(points)}</small>`}
    </a></li>`;
  };
  const done = { score: onPath.filter(({ isDone }) => isDone).length, max: onPath.length };
  const beyond = (kind: StepProgress["kind"]) => offPath.filter((step) => step.kind === kind);
  const group = (title: string, members: StepProgress[]) =>
    members.length > 0 && html`<p class="track">${title}</p><ol>${members.map(item)}</ol>`;
  return html`<p class="eyebrow">${path?.title ?? "The course"} <span>${fraction(done)}</span></p>
    ${meter(done, "Steps done")}
    <ol>${onPath.map(item)}</ol>
    ${offPath.length > 0 && html`<p class="eyebrow">Beyond this path</p>`}
    ${group("Lessons", beyond("lesson"))}
    ${byTrack(beyond("lab"), tracks).map(([title, labs]) => group(title, labs))}`;
}
