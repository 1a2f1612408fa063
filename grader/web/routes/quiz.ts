import { randomUUID } from "node:crypto";
import { type Context, Hono } from "hono";
import { findTopic, loadBanks, readAnswer, readHistory, topicProgress } from "../../quiz/index.ts";
import { problemPage, send } from "../pages/frame.ts";
import { roundPage, topicsPage, turnPage } from "../pages/quiz.ts";
import { Round } from "../practice-quiz.ts";
import { field } from "./form.ts";

const KEPT_ROUNDS = 20;

/** Keys stay on this side. A page gets one only with the verdict on its answer. */
export function quizRoutes(): Hono {
  const rounds = new Map<string, Round>();

  async function start(c: Context): Promise<Response> {
    const [banks, topic, id] = [loadBanks(), await field(c, "topic"), randomUUID()];
    rounds.set(id, new Round(banks, topic ? findTopic(banks, topic).id : undefined));
    for (const old of [...rounds.keys()].slice(0, -KEPT_ROUNDS)) rounds.delete(old);
    return c.redirect(`/quiz/${id}/1`, 303);
  }

  async function play(c: Context): Promise<Response> {
    const round = rounds.get(c.req.param("round") ?? "");
    if (!round) {
      const message = "Your answers are saved. Start a new round under Quizzes.";
      return send(c, problemPage("This round is over", message), 404);
    }
    const number = Number(c.req.param("number"));
    const turn = round.turns[number - 1];
    if (!turn) return send(c, roundPage(c.var.course, round));
    if (c.req.method !== "POST") return send(c, turnPage(round, turn));

    const typed = await field(c, "answer");
    const parsed = readAnswer(turn.question, typed);
    if (parsed.problem !== undefined) {
      return send(c, turnPage(round, turn, { typed, problem: parsed.problem }), 422);
    }
    round.answer(turn, parsed.answer);
    return c.redirect(c.req.path, 303);
  }

  return new Hono()
    .get("/", (c) => send(c, topicsPage(topicProgress(loadBanks(), readHistory()))))
    .post("/", start)
    .on(["GET", "POST"], "/:round/:number{[0-9]+}", play);
}
