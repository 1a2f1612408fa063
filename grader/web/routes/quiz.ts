import { type Context, Hono } from "hono";
import { loadBanks, readAnswer, readHistory, topicProgress } from "../../quiz/index.ts";
import { problemPage, send } from "../pages/frame.ts";
import { refusedDraft } from "../pages/question.ts";
import { itemPage, scorePage, topicsPage } from "../pages/quiz.ts";
import { answerQuiz, findQuiz, startQuiz } from "../practice-quiz.ts";
import { field, refuseAnswer, refusedAnswer } from "./form.ts";

/** Keys stay on this side. A page gets one only with the feedback on its answer. */
export function quizRoutes(): Hono {
  return new Hono()
    .get("/", (c) => send(c, topicsPage(topicProgress(loadBanks(), readHistory()))))
    .post("/", async (c) => c.redirect(`/quiz/${startQuiz(await field(c, "topic"))}/1`, 303))
    .on(["GET", "POST"], "/:quiz/:number{[0-9]+}", showOrAnswer);
}

async function showOrAnswer(c: Context): Promise<Response> {
  const isAnswer = c.req.method === "POST";
  const quiz = findQuiz(c.req.param("quiz") ?? "");
  if (!quiz) {
    const effect = isAnswer ? "This answer was not counted" : "This page cannot take an answer";
    const message = `${effect}, since the quiz is not stored. Start a new one under Quizzes.`;
    return send(c, problemPage("No such quiz", message), 404);
  }
  const index = Number(c.req.param("number")) - 1;
  const item = quiz.items[index];
  if (!item) return send(c, scorePage(c.var.course, quiz));
  if (!isAnswer) {
    const refused = refusedAnswer(c);
    return send(
      c,
      itemPage(
        quiz,
        item,
        refused === undefined ? undefined : refusedDraft(item.question, refused),
      ),
    );
  }

  const typed = await field(c, "answer");
  const parsed = readAnswer(item.question, typed);
  if (parsed.problem !== undefined) return refuseAnswer(c, typed);
  answerQuiz(quiz.id, index, parsed.answer);
  return c.redirect(c.req.path, 303);
}
