import { freshSeed } from "../engine/score/result.ts";
import {
  type AnswerFeedback,
  type Banks,
  drawQuestions,
  judge,
  type Question,
  type QuizAnswer,
  type QuizScore,
  questionFrom,
  readHistory,
  recordAnswer,
  scoreAnswers,
} from "../quiz/index.ts";

export interface Turn {
  question: Question;
  isSecondTry: boolean;
  verdict?: AnswerFeedback;
}

const QUESTIONS = 10;

/** One round of practice. What is missed is asked again at its end. */
export class Round {
  readonly turns: Turn[];
  readonly banks: Banks;
  readonly topic?: string;
  private readonly seed = freshSeed();

  constructor(banks: Banks, topic?: string) {
    this.banks = banks;
    this.topic = topic;
    this.turns = drawQuestions(banks, {
      seed: this.seed,
      count: QUESTIONS,
      topics: topic ? [topic] : undefined,
      history: readHistory(),
    }).map((question) => ({ question, isSecondTry: false }));
  }

  /** Only the first answer counts, so the Back button cannot improve one. */
  answer(turn: Turn, answer: QuizAnswer): void {
    if (turn.verdict) return;
    turn.verdict = judge(turn.question, answer);
    if (turn.isSecondTry) return;
    recordAnswer(turn.question.id, turn.verdict.correct);
    const missed =
      !turn.verdict.correct && this.banks.entries.find(({ id }) => id === turn.question.id);
    // Another seed moves the letters and writes a new transcript.
    if (missed)
      this.turns.push({ question: questionFrom(missed, this.seed + 1), isSecondTry: true });
  }

  /** Of the first tries that were answered. */
  score(): QuizScore {
    const counted = this.turns.filter(({ verdict, isSecondTry }) => verdict && !isSecondTry);
    const typed = counted.map(({ question, verdict }) => [question.id, verdict?.given.join(" ")]);
    const questions = counted.map(({ question }) => question);
    return scoreAnswers(questions, Object.fromEntries(typed), this.banks.topics);
  }
}
