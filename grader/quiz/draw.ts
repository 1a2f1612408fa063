import { Random } from "../engine/converse/random.ts";
import type { Banks, Entry } from "./bank.ts";
import { faultQuestion } from "./faults.ts";
import { type History, isDue } from "./history.ts";
import { labelAt, labelled, type Question } from "./question.ts";

export interface DrawOptions {
  seed: number;
  /** Topic ids. Absent: all of them. */
  topics?: string[];
  /** Absent: every question of those topics. */
  count?: number;
  /** With it, missed questions come first, and then those that were asked least. */
  history?: History;
}

/** The same banks and options always give the same questions. */
export function drawQuestions(banks: Banks, options: DrawOptions): Question[] {
  const { seed, topics, count, history = {} } = options;
  const pool = banks.entries.filter(({ topic }) => !topics || topics.includes(topic));
  const priority = ({ id }: Entry): number => (isDue(history[id]) ? -1 : (history[id]?.asked ?? 0));
  return new Random(seed, "quiz")
    .shuffle(pool)
    .sort((a, b) => priority(a) - priority(b))
    .slice(0, count)
    .map((entry) => questionFrom(entry, seed));
}

/**
 * One entry under one seed. It does not depend on what else was drawn, so a page can redo it.
 * Answers files of 0.1.0 need `mayBeInOrder`, since it could show steps in their right order.
 */
export function questionFrom(
  { id, topic, see, written }: Entry,
  seed: number,
  mayBeInOrder = false,
): Question {
  const random = new Random(seed, id);
  if (written.kind === "generated") {
    return { id, topic, ...faultQuestion(written.conversation, random) };
  }

  const { kind, ask, revision } = written;
  const head = { id, topic, kind, ask, revision };
  if (written.kind === "code") {
    const { code, why } = written;
    return { ...head, options: [], key: { answer: [code], why: { [code]: why }, see } };
  }
  if (written.kind === "order") {
    const shown = random.shuffle(written.steps);
    if (!mayBeInOrder && shown.every((step, at) => step === written.steps[at])) shown.reverse();
    const { options, why } = labelled(shown);
    const answer = written.steps.map((step) => labelAt(shown.indexOf(step)));
    return { ...head, options, key: { answer, why, see } };
  }
  // A transcript means nothing out of order.
  const shown = kind === "fault" ? written.options : random.shuffle(written.options);
  const { options, why } = labelled(shown);
  const answer = shown.flatMap(({ right }, index) => (right ? [labelAt(index)] : []));
  return { ...head, options, key: { answer, why, see } };
}
