// The rules of the final's answers file, for the terminal, the web page and class grading alike.

import { existsSync } from "node:fs";
import { replaceFile } from "../engine/course/disk.js";
import { UsageError } from "../engine/course/errors.ts";
import { FINAL_KEY } from "../engine/course/paths.ts";
import { fraction } from "../engine/report/text.ts";
import { type AnswersFile, type FinalAnswers, readAnswersFile } from "./answers-format.ts";
import { type ById, editionOf, editionsOf, fitsEdition } from "./edition.ts";
import type { Final } from "./final.ts";
import { readAnswer } from "./judge.ts";
import type { QuestionView, QuizAnswer } from "./question.ts";
import { type QuizScore, scoreAnswers } from "./score.ts";
import { doubtfulAnswers, fitsCourseFinalBetter, hasFirstReleaseIds } from "./unmarked-answers.ts";

export interface FinalProgress {
  /** What was typed for the questions as they are now. */
  answers: ById;
  /** The questions that have no readable answer yet. */
  open: QuestionView[];
  /** Says which of those have changed since they were answered, if any have. */
  notice?: string;
  /** The answers that count. Present once the score can have been seen. */
  firstAttempt?: ById;
}

type Attempt = "first" | "latest";

const NAMED_IDS = 4;

export function blankFinalAnswers(questions: QuestionView[]): FinalAnswers {
  const answers = Object.fromEntries(questions.map(({ id }) => [id, ""]));
  return { format: 1, quiz: "final", answers, editions: editionsOf(questions) };
}

/** No file means that nothing is answered yet. */
export function readFinalProgress(file: string, final: Final): FinalProgress {
  return progressOf(readOrBlank(file, final), final);
}

/** The answers of `readFinalProgress`. */
export function readFinalAnswers(file: string, final: Final): ById {
  return readFinalProgress(file, final).answers;
}

/** Once the final is scored, only a further attempt can change an answer. */
export function isLocked({ firstAttempt, open }: FinalProgress, question: QuestionView): boolean {
  return firstAttempt !== undefined && !open.includes(question);
}

/** Reads the file again first, so that answers given elsewhere in the meantime are kept. */
export function saveFinalAnswer(
  file: string,
  final: Final,
  id: string,
  answer: QuizAnswer,
  { again = false } = {},
): void {
  const question = final.questions.find((each) => each.id === id);
  if (!question) throw new UsageError(`The final has no question "${id}".`);
  const saved = readOrBlank(file, final);
  const before = progressOf(saved, final);
  const typed = answer.join(" ");
  if (isLocked(before, question) && !again) {
    if (before.answers[id] === typed) return;
    throw new UsageError(
      "The final has been scored, so this answer was not saved. Your first attempt stands.",
    );
  }

  // The file may have been completed by hand, or by the first release.
  saved.firstAttempt = before.firstAttempt;
  const next = forTheseQuestions(saved, final, question);
  next.answers[id] = typed;
  next.editions[id] = editionOf(question);
  if (next.firstAttempt) next.firstAttempt[id] ||= typed;
  else next.firstAttempt = progressOf(next, final).firstAttempt;
  replaceFile(file, `${JSON.stringify(next, null, 2)}\n`);
}

/** Scores a student's file. For a grade, the first attempt counts. */
export function scoreFinalFile(file: string, final: Final, attempt: Attempt = "first"): QuizScore {
  return scoreFinal(readAnswersFile(file), final, attempt);
}

/** Throws, with the place, rather than score answers to other questions. */
export function scoreFinal(file: AnswersFile, final: Final, attempt: Attempt): QuizScore {
  const saved = finalAnswersIn(file, final);
  if (!final.keyed) {
    throw new UsageError(`This copy of the course has no ${FINAL_KEY}. Your instructor scores it.`);
  }
  const notes = checkEdition(saved, final, file.mistake);
  const latest = scoreAnswers(final.keyed, saved.answers, final.topics);
  const first = scoreAnswers(final.keyed, saved.firstAttempt ?? saved.answers, final.topics);
  if (first.score !== latest.score) {
    notes.push(
      `The first attempt at the final scored ${fraction(first)}, and is the one that counts. The latest has ${fraction(latest)}.`,
    );
  }
  return { ...(attempt === "first" ? first : latest), notes };
}

function readOrBlank(file: string, final: Final): FinalAnswers {
  return existsSync(file)
    ? finalAnswersIn(readAnswersFile(file), final)
    : blankFinalAnswers(final.questions);
}

function finalAnswersIn({ data, mistake }: AnswersFile, final: Final): FinalAnswers {
  if (data.quiz !== "final") throw mistake(["quiz"], "These are not answers to the final.");
  const unknown = idsNotIn(final, data).find((id) => !Object.hasOwn(data.editions, id));
  if (unknown === undefined) return { ...data, format: 1 };
  const advice = "If the file is for another edition of the final, rename it and answer this one.";
  throw mistake(["answers", unknown], `The final has no such question. ${advice}`);
}

function idsNotIn({ questions }: Final, { answers }: Pick<FinalAnswers, "answers">): string[] {
  return Object.keys(answers).filter((id) => !questions.some((question) => question.id === id));
}

function changedQuestions({ editions }: FinalAnswers, final: Final): QuestionView[] {
  return final.questions.filter((question) => !fitsEdition(final, question, editions[question.id]));
}

function progressOf(saved: FinalAnswers, final: Final): FinalProgress {
  const changed = changedQuestions(saved, final);
  const fitting = final.questions.filter((it) => !changed.includes(it) && saved.answers[it.id]);
  const answers = Object.fromEntries(fitting.map(({ id }) => [id, saved.answers[id] ?? ""]));
  const open = final.questions.filter((it) => readAnswer(it, answers[it.id] ?? "").problem);
  const outdated = changed.filter(({ id }) => saved.answers[id]).map(({ id }) => id);
  const notice = `The final has changed since you answered ${list(outdated)}. What you gave there stays in the file but does not count, so answer again.`;
  const firstAttempt =
    saved.firstAttempt ?? (final.keyed && open.length === 0 ? answers : undefined);
  return { answers, open, firstAttempt, notice: outdated.length > 0 ? notice : undefined };
}

/**
 * The file with a line for each question of this final. An answer to a question that is gone, or
 * to another edition of the one that is being answered, moves to `earlierAnswers`.
 */
function forTheseQuestions(
  saved: FinalAnswers,
  final: Final,
  answered: QuestionView,
): FinalAnswers {
  const isOutdated = !fitsEdition(final, answered, saved.editions[answered.id]);
  const leaving = [...idsNotIn(final, saved), ...(isOutdated ? [answered.id] : [])];
  const next = blankFinalAnswers(final.questions);
  if (saved.firstAttempt) next.firstAttempt = {};

  for (const [id, answer] of Object.entries(saved.answers)) {
    const [edition, first] = [saved.editions[id], saved.firstAttempt?.[id]];
    if (!answer && !first) continue;
    if (leaving.includes(id)) {
      const attempts = [...new Set([first ?? "", answer])].filter(Boolean);
      const moved = attempts.map((answer) => ({ id, edition: edition ?? "", answer }));
      saved.earlierAnswers = [...(saved.earlierAnswers ?? []), ...moved];
      continue;
    }
    next.answers[id] = answer;
    if (next.firstAttempt && first) next.firstAttempt[id] = first;
    // Nobody knows which edition an answer without one was for.
    if (edition) next.editions[id] = edition;
    else delete next.editions[id];
  }
  return { ...next, earlierAnswers: saved.earlierAnswers };
}

/** Throws if the answers are for other questions. Returns what else a reader must know. */
function checkEdition(
  saved: FinalAnswers,
  final: Final,
  mistake: AnswersFile["mistake"],
): string[] {
  const { answers, editions } = saved;
  const refuse = (cause: string) =>
    mistake(["editions"], `These answers are for another edition of the final: ${cause}`);

  const changed = changedQuestions(saved, final).map(({ id }) => `${id} (${editions[id]})`);
  if (changed.length > 0) throw refuse(`${list(changed)} asked something else.`);
  const listsEveryQuestion = Object.keys(editions).length > 0 || hasFirstReleaseIds(answers);
  const added = final.questions
    .map(({ id }) => id)
    .filter((id) => !(id in editions || id in answers));
  if (listsEveryQuestion && added.length > 0) throw refuse(`it did not have ${list(added)}.`);

  const unmarked = Object.fromEntries(Object.entries(answers).filter(([id]) => !(id in editions)));
  if (fitsCourseFinalBetter(final, unmarked))
    throw refuse("they fit the course's own questions better than these.");
  const doubtful = doubtfulAnswers(final, unmarked);
  const dropped = idsNotIn(final, saved).filter((id) => answers[id]);
  return [
    doubtful.length > 0 &&
      `The answers to ${list(doubtful)} name no edition, and the first release of mcplab asked other questions under those ids. They were scored against the present ones.`,
    dropped.length > 0 &&
      `The final no longer has ${list(dropped)}, so what was answered there does not count.`,
  ].filter((note) => note !== false);
}

function list(ids: string[]): string {
  const more = ids.length > NAMED_IDS ? ` and ${ids.length - NAMED_IDS} more` : "";
  return ids.slice(0, NAMED_IDS).join(", ") + more;
}
