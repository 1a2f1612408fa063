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
import { finalPage, finalQuestionPage, lockedQuestionPage, nextOpenPage } from "../pages/final.ts";
import { send } from "../pages/frame.ts";
import { refusedDraft } from "../pages/question.ts";
import { field, refuseAnswer, refusedAnswer } from "./form.ts";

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
        const refused = refusedAnswer(c);
        const problem = c.req.query("changed") === undefined ? undefined : CHANGED;
        const draft = refused === undefined ? { typed, problem } : refusedDraft(question, refused);
        const page = isLocked(progress, question)
          ? lockedQuestionPage(final, question, progress.firstAttempt?.[question.id] ?? typed)
          : finalQuestionPage(final, question, draft, progress);
        return send(c, page);
      }

      const [typed, edition] = [await field(c, "answer"), await field(c, "edition")];
      if (edition && edition !== editionOf(question))
        return c.redirect(`${c.req.path}?changed`, 303);
      const parsed = readAnswer(question, typed);
      if (parsed.problem !== undefined) return refuseAnswer(c, typed);
      saveFinalAnswer(file, final, question.id, parsed.answer);
      return c.redirect(nextOpenPage(final, progress, question), 303);
    });
}
