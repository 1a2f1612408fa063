import { plural } from "../engine/report/text.ts";
import { type AnswerFeedback, judge, readAnswer } from "./judge.ts";
import {
  type Question,
  type QuestionView,
  type ReadingLink,
  type Topic,
  viewOf,
} from "./question.ts";

export interface QuestionScore {
  id: string;
  view: QuestionView;
  status: "right" | "wrong" | "unanswered" | "unreadable";
  /** Why an unreadable answer could not be read. */
  problem?: string;
  /** It holds the key, so it is there only for a question that was answered. */
  verdict?: AnswerFeedback;
}

export interface TopicScore {
  topic: string;
  title: string;
  score: number;
  max: number;
  /** Empty at full marks. Otherwise the topic's reading, then what the wrong answers point to. */
  reread: ReadingLink[];
}

/** A point for each question. `score`, `max` and `topics` give no answer away; `questions` does. */
export interface QuizScore {
  format: 1;
  score: number;
  max: number;
  topics: TopicScore[];
  questions: QuestionScore[];
  /** What a reader of a final's score must also know. They give no answer away. */
  notes?: string[];
}

/** `answers` holds what was typed, by question id. */
export function scoreAnswers(
  questions: Question[],
  answers: Record<string, string>,
  topics: Topic[],
): QuizScore {
  const typed = new Map(Object.entries(answers));
  const scores = questions.map((question) => scoreOne(question, typed.get(question.id) ?? ""));
  const byTopic = topics.map((topic) => scoreTopic(topic, scores)).filter(({ max }) => max > 0);
  const score = scores.filter(({ status }) => status === "right").length;
  return { format: 1, score, max: scores.length, topics: byTopic, questions: scores };
}

/** What a practice quiz ends with. */
export function closingRemark(missed: number, skipped: number): string {
  const remarks = [
    missed > 0 && `${plural(missed, "missed question")} will come back.`,
    skipped > 0 && `You skipped ${plural(skipped, "question")}.`,
  ];
  return remarks.filter(Boolean).join(" ") || "None missed.";
}

function scoreOne(question: Question, typed: string): QuestionScore {
  const [id, view] = [question.id, viewOf(question)];
  if (typed.trim() === "") return { id, view, status: "unanswered" };
  const parsed = readAnswer(question, typed);
  if (parsed.problem !== undefined) {
    return { id, view, status: "unreadable", problem: parsed.problem };
  }
  const verdict = judge(question, parsed.answer);
  return { id, view, status: verdict.correct ? "right" : "wrong", verdict };
}

function scoreTopic({ id, title, reading }: Topic, all: QuestionScore[]): TopicScore {
  const scores = all.filter(({ view }) => view.topic === id);
  const missed = scores.filter(({ status }) => status !== "right");
  const links = missed.flatMap(({ verdict }) => (verdict ? [reading, verdict.see] : [reading]));
  const reread = [...new Map(links.map((link) => [link.href, link])).values()];
  return { topic: id, title, score: scores.length - missed.length, max: scores.length, reread };
}
