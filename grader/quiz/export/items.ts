// Our questions in the terms that an LMS has. Every text of an item is HTML.

import markdownIt from "markdown-it";
import { html } from "../../engine/report/html/html.ts";
import type { Question, ReadingLink } from "../question.ts";

export interface Choice {
  text: string;
  isRight: boolean;
  feedback: string;
}

export type Item = { id: string; stem: string; feedback: string } & (
  | { type: "one" | "several"; choices: Choice[] }
  | { type: "number"; value: number }
  /** Each step is matched with its position, from 1. */
  | { type: "matching"; steps: { text: string; position: number }[] }
);

export interface Quiz {
  id: string;
  /** Plain text. */
  title: string;
  /** It counts, so it may be taken once and gives no answer away. */
  isExam: boolean;
  items: Item[];
}

const markdown = markdownIt({ html: false });

/** Without `explains`, the item has no feedback. */
export function itemOf(question: Question, explains: boolean): Item {
  const { id, kind, options, key } = question;
  const why = (label: string) => (explains ? markdown.renderInline(key.why[label] ?? "") : "");
  const item = (explanation = "") => ({
    id,
    stem: stemOf(question),
    feedback: explains ? explanation + readMore(key.see) : "",
  });

  if (kind === "code") {
    const [code = ""] = key.answer;
    return { ...item(`<p>${why(code)}</p>`), type: "number", value: Number(code) };
  }
  if (kind === "order") {
    const steps = options.map(({ label, text }) => ({
      text: markdown.renderInline(text),
      position: key.answer.indexOf(label) + 1,
    }));
    const reasons = key.answer.map((label) => `<li>${why(label)}</li>`);
    return { ...item(`<ol>${reasons.join("")}</ol>`), type: "matching", steps };
  }
  const choices = options.map(({ label, text }) => ({
    text: kind === "fault" ? `Message ${label}` : markdown.renderInline(text),
    isRight: key.answer.includes(label),
    feedback: why(label),
  }));
  return { ...item(), type: kind === "multiple" ? "several" : "one", choices };
}

function stemOf({ kind, ask, revision, options }: Question): string {
  // An LMS may shuffle the choices, so a transcript has to be part of the question.
  const lines = options.map(({ label, text }) => html`<p>${label}. <code>${text}</code></p>`);
  return [
    revision && `<p><em>Revision ${revision}</em></p>`,
    markdown.render(ask).trim(),
    kind === "multiple" && "<p>Choose all that apply.</p>",
    kind === "order" && "<p>Give each step its position. The first is 1.</p>",
    kind === "code" && "<p>Give the error code, with its sign.</p>",
    kind === "fault" && `<p>→ is from the client, ← from the server.</p>${lines.join("")}`,
  ]
    .filter(Boolean)
    .join("");
}

/** A file of the kit has no address in an LMS, so it is named. */
function readMore({ title, href }: ReadingLink): string {
  const place = href.startsWith("https://")
    ? html`<a href="${href}">${title}</a>`
    : html`${title} (<code>${href}</code>)`;
  return String(html`<p>Read more: ${place}</p>`);
}
