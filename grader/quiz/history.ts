import * as v from "valibot";
import { Store } from "../learn/store.ts";
import type { Banks } from "./bank.ts";
import type { Topic } from "./question.ts";

/** One right answer straight after the explanation shows little, so it takes two in a row. */
const RIGHT_ANSWERS_TO_CLEAR = 2;

const Count = v.pipe(v.number(), v.integer(), v.minValue(0));
const Counts = v.object({ asked: Count, missed: Count, streak: Count });
const HistoryFile = v.object({ questions: v.optional(v.record(v.string(), Counts), () => ({})) });

export type QuestionRecord = v.InferOutput<typeof Counts>;
/** By question id. */
export type History = Record<string, QuestionRecord>;

const store = new Store("quiz.json", 1, HistoryFile);

export function readHistory(): History {
  return store.read().questions;
}

/** Call it for the first answer to a practice question in a quiz. */
export function recordAnswer(id: string, correct: boolean): void {
  store.update(({ questions }) => {
    questions[id] = afterAnswer(questions[id], correct);
  });
}

export function afterAnswer(before: QuestionRecord | undefined, correct: boolean): QuestionRecord {
  const { asked, missed, streak } = before ?? { asked: 0, missed: 0, streak: 0 };
  return { asked: asked + 1, missed: missed + (correct ? 0 : 1), streak: correct ? streak + 1 : 0 };
}

/** Was it missed, and not yet made up for? */
export function isDue(record: QuestionRecord | undefined): boolean {
  return record !== undefined && record.missed > 0 && record.streak < RIGHT_ANSWERS_TO_CLEAR;
}

export interface TopicProgress extends Topic {
  total: number;
  /** Answered, and not due. */
  known: number;
  due: number;
}

export function topicProgress({ topics, entries }: Banks, history: History): TopicProgress[] {
  return topics.map((topic) => {
    const records = entries.filter((it) => it.topic === topic.id).map(({ id }) => history[id]);
    const due = records.filter(isDue).length;
    return { ...topic, total: records.length, known: records.filter(Boolean).length - due, due };
  });
}
