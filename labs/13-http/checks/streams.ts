import {
  brief,
  checkGroup,
  deferred,
  EVENT_STREAM,
  exactly,
  legacy,
} from "../../../grader/author.ts";
import { answerTo, call, errorFor, log, notification, request, toolAnswer } from "./messages.ts";
import { SENDING } from "./replies.ts";
import { startHttpServer } from "./server.ts";

export const streams = checkGroup({ category: "transport", about: "7" }, [
  {
    id: "accepted",
    title: "Notifications and responses get 202 and no body",
    points: 2,
    rule: legacy(SENDING, "An accepted notification or response gets 202, with no body."),
    nudge: "These get no JSON-RPC response, but every HTTP request needs a status.",
    outline:
      "If it is not a request, give it and the extras to this.connection.handle. Then call response.writeHead(202).end().",
    async run(t) {
      const { openSession, handled } = await startHttpServer(t);
      const client = await openSession();
      for (const [what, message] of [
        ["A notification", notification(`notifications/${t.random.name()}`)],
        ["A response", answerTo(request(t, "ping"), {})],
        ["An error response with the id 0", errorFor(t, { id: 0 })],
      ] as const) {
        const before = handled.length;
        const body = await (await client.post(message)).expect(202, what).text();
        t.assert(body === "", `${what} got a 202 with a body.`);
        await t.settle();
        const reached = handled.slice(before).map((it) => it.message);
        t.match(reached, exactly([message]), "The list of what reached the connection");
      }
    },
  },
  {
    id: "own-stream",
    title: "Calls run side by side, each on its own stream",
    points: 3,
    rule: brief("What a request sends through extras.send goes out in the reply to that request."),
    nudge: "Two calls of one session are open at once. How does a log line find its POST?",
    outline:
      "Make a Reply for each request with this.reply(response). Give handle the extras { ...extras, send: (m) => reply.send(m) }, and give its answer to reply.finish.",
    async run(t) {
      const { openSession, script } = await startHttpServer(t);
      const client = await openSession({ "x-user": t.random.name() });
      const number = t.random.int(1, 999);
      const calls = [number, String(number)]
        .map((id) => ({ ...call(t), id }))
        .map((asked) => ({
          asked,
          line: log(t),
          answer: toolAnswer(t, asked),
        }));
      const both = deferred();
      let running = 0;
      script.on.set("tools/call", async ({ id }, send) => {
        if (++running === calls.length) both.put();
        await both.value;
        const own = calls.find(({ asked }) => asked.id === id);
        if (!own) return t.fail("A call reached the connection with another id than it came with.");
        await send(own.line);
        return own.answer;
      });
      const replies = await Promise.all(calls.map(({ asked }) => client.post(asked)));
      for (const [index, { line, answer }] of calls.entries()) {
        t.match(await replies[index]?.messages("A call"), [line, answer], "The call's stream");
      }
    },
  },
  {
    id: "question",
    title: "A call can wait for the client, and end without an answer",
    points: 1,
    rule: legacy(
      SENDING,
      "A stream may carry requests, and the client posts its responses to them.",
    ),
    nudge: "The response comes in a POST of its own, while the call's POST is still open.",
    outline: "Await nothing but this message's `handle`, and give whatever it returns to finish.",
    async run(t) {
      const { openSession, script, handled } = await startHttpServer(t);
      const client = await openSession();
      const [question, answered] = [request(t, "ping"), deferred()];
      script.on.set("tools/call", async (asked, send) => {
        await send(question);
        await answered.value;
        return toolAnswer(t, asked);
      });
      const reply = await client.post(call(t));
      t.match(await reply.next("the call's question"), question, "The first event");
      const response = answerTo(question, {});
      (await client.post(response)).expect(202, "The response to the question");
      await t.settle();
      t.match(handled.at(-1)?.message, response, "What last reached the connection");
      answered.put();
      t.match(await reply.messages("the call"), [{ result: {} }], "The rest of the call's stream");

      script.on.set("tools/call", () => undefined);
      const cancelled = (await client.post(call(t))).expect(200, "A cancelled call", EVENT_STREAM);
      t.match(await cancelled.messages("a cancelled call"), [], "Its stream");
    },
  },
]);
