// A practice quiz in the browser. It is stored whole, so neither a restart of the server nor an edit
// to a bank changes a question that is on the screen.

import { randomUUID } from "node:crypto";
import * as v from "valibot";
import { freshSeed } from "../engine/score/result.ts";
import { REVISIONS } from "../engine/wire/json.ts";
import { Store } from "../learn/store.ts";
import {
  drawQuestions,
  findTopic,
  judge,
  loadBanks,
  type QuizAnswer,
  type QuizScore,
  questionFrom,
  readHistory,
  recordAnswer,
  scoreAnswers,
} from "../quiz/index.ts";
import { KINDS } from "../quiz/question.ts";

const QUESTIONS = 10;
const KEPT_QUIZZES = 20;

const ReadingLink = v.object({ title: v.string(), href: v.string() });
const Labels = v.array(v.string());
const Question = v.object({
  id: v.string(),
  topic: v.string(),
  kind: v.picklist(KINDS),
  ask: v.string(),
  revision: v.optional(v.picklist(REVISIONS)),
  options: v.array(v.object({ label: v.string(), text: v.string() })),
  key: v.object({ answer: Labels, why: v.record(v.string(), v.string()), see: ReadingLink }),
});
const QuizItem = v.object({
  question: Question,
  isSecondTry: v.boolean(),
  given: v.optional(Labels),
});
const PracticeQuiz = v.object({
  id: v.string(),
  seed: v.number(),
  /** The one that was asked for, if any. */
  topic: v.optional(v.string()),
  topics: v.array(v.object({ id: v.string(), title: v.string(), reading: ReadingLink })),
  /** What is missed is added again at the end. */
  items: v.array(QuizItem),
});

export type QuizItem = v.InferOutput<typeof QuizItem>;
export type PracticeQuiz = v.InferOutput<typeof PracticeQuiz>;

const Quizzes = v.object({ quizzes: v.optional(v.array(PracticeQuiz), () => []) });
const store = new Store("web-quizzes.json", 1, Quizzes);

/** On one topic, or without one on the whole course. Returns its id. */
export function startQuiz(topicName?: string): string {
  const [banks, seed, id] = [loadBanks(), freshSeed(), randomUUID()];
  const topic = topicName ? findTopic(banks, topicName).id : undefined;
  const questions = drawQuestions(banks, {
    seed,
    count: QUESTIONS,
    topics: topic ? [topic] : undefined,
    history: readHistory(),
  });
  const topics = banks.topics.filter((it) => questions.some(({ topic }) => topic === it.id));
  const items = questions.map((question) => ({ question, isSecondTry: false }));
  store.update((data) => {
    data.quizzes = [...data.quizzes, { id, seed, topic, topics, items }].slice(-KEPT_QUIZZES);
  });
  return id;
}

export function findQuiz(id: string): PracticeQuiz | undefined {
  return store.read().quizzes.find((quiz) => quiz.id === id);
}

/** Only the first answer counts, so the Back button cannot improve one. */
export function answerQuiz(id: string, index: number, given: QuizAnswer): void {
  store.update(({ quizzes }) => {
    const quiz = quizzes.find((each) => each.id === id);
    const item = quiz?.items[index];
    if (!item || item.given) return;
    item.given = given;
    if (item.isSecondTry) return;
    const { correct } = judge(item.question, given);
    const missed = !correct && loadBanks().entries.find((entry) => entry.id === item.question.id);
    // Another seed moves the letters and writes a new transcript.
    if (missed)
      quiz.items.push({ question: questionFrom(missed, quiz.seed + 1), isSecondTry: true });
    recordAnswer(item.question.id, correct);
  });
}

/** Of the first tries that were answered. */
export function scoreQuiz({ items, topics }: PracticeQuiz): QuizScore {
  const counted = items.filter(({ given, isSecondTry }) => given && !isSecondTry);
  const typed = counted.map(({ question, given = [] }) => [question.id, given.join(" ")]);
  const questions = counted.map(({ question }) => question);
  return scoreAnswers(questions, Object.fromEntries(typed), topics);
}
