import { join } from "node:path";
import { Hono } from "hono";
import { LABS } from "../../engine/course/paths.ts";
import {
  editionOf,
  FINAL_ANSWERS,
  isLocked,
  loadFinal,
  readAnswer,
  readFinalProgress,
  saveFinalAnswer,
  scoreFinalFile,
} from "../../quiz/index.ts";
import { finalPage, finalQuestionPage, isLastOpen, lockedQuestionPage } from "../pages/final.ts";
import { send } from "../pages/frame.ts";
import { type Draft, rejected } from "../pages/question.ts";
import { field } from "./form.ts";

const CHANGED = "The question changed while its page was open, so your answer was not saved.";

/** The answers go into the file that `quiz final` uses, so a learner can move between the two. */
export function finalRoutes(): Hono {
  const file = join(LABS, FINAL_ANSWERS);
  return new Hono()
    .get("/", (c) => {
      const final = loadFinal();
      const progress = readFinalProgress(file, final);
      const report =
        final.keyed && progress.open.length === 0 ? scoreFinalFile(file, final) : undefined;
      return send(c, finalPage(final, progress, report));
    })
    .on(["GET", "POST"], "/:number{[0-9]+}", async (c) => {
      const [final, number] = [loadFinal(), Number(c.req.param("number"))];
      const question = final.questions[number - 1];
      if (!question) return c.redirect("/quiz/final", 303);
      const progress = readFinalProgress(file, final);
      if (c.req.method !== "POST") {
        const typed = progress.answers[question.id] ?? "";
        const page = isLocked(progress, question)
          ? lockedQuestionPage(final, question, progress.firstAttempt?.[question.id] ?? typed)
          : finalQuestionPage(final, question, { typed }, progress);
        return send(c, page);
      }

      const [typed, edition] = [await field(c, "answer"), await field(c, "edition")];
      const askAgain = (draft: Draft, status: 409 | 422) =>
        send(c, finalQuestionPage(final, question, draft, progress), status);
      if (edition && edition !== editionOf(question)) {
        return askAgain({ typed: "", problem: CHANGED }, 409);
      }
      const parsed = readAnswer(question, typed);
      if (parsed.problem !== undefined) {
        return askAgain(rejected(question, typed, parsed.problem), 422);
      }
      saveFinalAnswer(file, final, question.id, parsed.answer);
      // After the last open question there is nothing to go on to.
      const isLast = isLastOpen(progress, question);
      return c.redirect(isLast ? "/quiz/final" : `/quiz/final/${number + 1}`, 303);
    });
}
