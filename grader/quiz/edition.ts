// Saved answers are letters, which mean something only for the questions that were shown.

import { createHash } from "node:crypto";
import type { Final } from "./final.ts";
import type { QuestionView } from "./question.ts";

/** By question id. */
export type ById = Record<string, string>;

/** Changes with what a question asks and offers, but not with its key, its topic or its layout. */
export function editionOf({ kind, ask, revision, options }: QuestionView): string {
  const texts = [kind, revision ?? "", ask, ...options.map(({ text }) => text)];
  const words = texts.map((text) => text.normalize().trim().replace(/\s+/g, " "));
  return createHash("sha256").update(words.join("\n")).digest("hex").slice(0, 8);
}

export function editionsOf(questions: QuestionView[]): ById {
  return Object.fromEntries(questions.map((question) => [question.id, editionOf(question)]));
}

/** True if an answer to that edition is one to this question. Without an edition, nothing says no. */
export function fitsEdition(final: Final, question: QuestionView, edition?: string): boolean {
  const accepted = [editionOf(question), ...(final.earlierEditions.get(question.id) ?? [])];
  return edition === undefined || accepted.includes(edition);
}
