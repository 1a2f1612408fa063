import type { REVISIONS } from "../engine/wire/json.ts";

/** `fault` asks which message of a transcript breaks a rule. `code` asks for an error code. */
export const KINDS = ["single", "multiple", "order", "code", "fault"] as const;
export type Kind = (typeof KINDS)[number];

export type Revision = (typeof REVISIONS)[number];

export const LABELS = [..."abcdefghijkl"];

export interface ReadingLink {
  title: string;
  /** An https URL, or a path from the kit's root with forward slashes. */
  href: string;
}

export interface Topic {
  id: string;
  title: string;
  /** The lesson or brief that teaches it. */
  reading: ReadingLink;
}

export interface Option {
  /** What a learner types to choose it: a, b, c and so on. */
  label: string;
  /** Inline Markdown, except in a `fault` question, where it is a message to show as it is. */
  text: string;
}

/** All that may be shown before the answer is given. */
export interface QuestionView {
  id: string;
  topic: string;
  kind: Kind;
  /** Markdown. */
  ask: string;
  /** Present where the answer depends on it. Show it with the question. */
  revision?: Revision;
  /** Empty in a `code` question. */
  options: Option[];
}

/** Labels: one, several in any order, or all of them in order. For `code`, the number as text. */
export type QuizAnswer = string[];

export interface Key {
  answer: QuizAnswer;
  /** An explanation for each label. For `code`, one under the right code. */
  why: Record<string, string>;
  see: ReadingLink;
}

export interface Question extends QuestionView {
  key: Key;
}

/** Copies field by field, so that nothing added to Question can leak by accident. */
export function viewOf({ id, topic, kind, ask, revision, options }: QuestionView): QuestionView {
  return { id, topic, kind, ask, revision, options };
}

/** How to answer each kind, in words that suit a terminal or an answers file. */
export const INSTRUCTIONS: Record<Kind, string> = {
  single: "Give one letter.",
  multiple: "Give every letter that applies, with spaces between.",
  order: "Give all the letters in order, first to last.",
  code: "Give the error code, with its sign.",
  fault: "Give the letter of the message. → is from the client, ← from the server.",
};

/** Labels the choices in the order given, and returns them with an explanation for each label. */
export function labelled(choices: { text: string; why: string }[]): {
  options: Option[];
  why: Record<string, string>;
} {
  const rows = choices.map((choice, index) => ({ label: labelAt(index), ...choice }));
  return {
    options: rows.map(({ label, text }) => ({ label, text })),
    why: Object.fromEntries(rows.map(({ label, why }) => [label, why])),
  };
}

export function labelAt(index: number): string {
  const label = LABELS[index];
  if (!label) throw new RangeError(`A question has 1 to ${LABELS.length} options`);
  return label;
}
