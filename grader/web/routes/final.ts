import { join } from "node:path";
import { Hono } from "hono";
import { LABS } from "../../engine/course/paths.ts";
import {
  FINAL_ANSWERS,
  loadFinal,
  readAnswer,
  readFinalAnswers,
  saveFinalAnswer,
} from "../../quiz/index.ts";
import { finalPage, finalQuestionPage } from "../pages/final.ts";
import { send } from "../pages/frame.ts";
import { field } from "./form.ts";

/** The answers go into the file that `quiz final` uses, so a sitting can move between the two. */
export function finalRoutes(): Hono {
  const file = join(LABS, FINAL_ANSWERS);
  return new Hono()
    .get("/", (c) => {
      const final = loadFinal();
      return send(c, finalPage(final, readFinalAnswers(file, final)));
    })
    .on(["GET", "POST"], "/:number{[0-9]+}", async (c) => {
      const [final, number] = [loadFinal(), Number(c.req.param("number"))];
      const question = final.questions[number - 1];
      if (!question) return c.redirect("/quiz/final", 303);
      if (c.req.method !== "POST") {
        const typed = readFinalAnswers(file, final)[question.id] ?? "";
        return send(c, finalQuestionPage(final, question, { typed }));
      }

      const typed = await field(c, "answer");
      const parsed = readAnswer(question, typed);
      if (parsed.problem !== undefined) {
        return send(c, finalQuestionPage(final, question, { typed, problem: parsed.problem }), 422);
      }
      saveFinalAnswer(file, final, question.id, parsed.answer);
      return c.redirect(`/quiz/final/${number + 1}`, 303);
    });
}
