import {
  brief,
  checkGroup,
  deferred,
  EVENT_STREAM,
  exactly,
  JSON_TYPE,
  legacy,
} from "../../../grader/author.ts";
import { call, errorFor, log, toolAnswer } from "./messages.ts";
import { startHttpServer } from "./server.ts";

export const SENDING = "basic/transports#sending-messages-to-the-server";

export const replies = checkGroup({ category: "transport", points: 2, about: "3" }, [
  {
    id: "reply-json",
    title: "A response by itself is plain JSON",
    rule: brief("With nothing sent before it, the answer is a JSON body, under the given status."),
    nudge: "exchange.ts has a function that writes the headers and the body.",
    outline: "Set this.finished, and call writeJson(this.response, status, answer).",
    async run(t) {
      const { client, script } = await startHttpServer(t);
      for (const [status, code] of [[], [undefined, -32601], [400, -32600], [404, -32601]]) {
        const asked = call(t);
        const answer = code ? errorFor(t, asked, code) : toolAnswer(t, asked);
        script.onReply = ({ finish }) => finish(answer, status);
        const reply = await client.send("POST", { path: "/reply", body: asked });
        reply.expect(
          status ?? 200,
          `${code ? "An error" : "A result"} finished with ${status ?? "no status"}`,
          JSON_TYPE,
        );
        t.match(await reply.next("the body"), exactly(answer), "The body");
      }
    },
  },
  {
    id: "reply-stream",
    title: "What comes before the response makes the reply a stream",
    points: 3,
    about: "4 formatEvent",
    rule: legacy(SENDING, "A stream may carry related messages, and then carries the response."),
    nudge: "A client sees an event only when the empty line after it has come.",
    outline:
      "formatEvent gives a line `id: <id>` if there is an id, a line `data: <JSON>`, and an empty line. In send, set this.stream to this.open(this.response) the first time, and write to it. If this.stream is open, finish writes the answer to it and ends it.",
    async run(t) {
      const { client, script } = await startHttpServer(t);
      const [asked, first, second] = [call(t), log(t), log(t)];
      const answer = toolAnswer(t, asked);
      const seen = deferred();
      script.onReply = async ({ send, finish }) => {
        await send(first);
        await seen.value;
        await send(second);
        await finish(answer);
      };
      const reply = await client.send("POST", { path: "/reply", body: asked });
      reply.expect(200, "A request that logs as it runs", EVENT_STREAM);
      const event = await reply.next("the first event, while the request runs");
      t.match(event, exactly(first), "The first event");
      t.match(reply.lastEventId, undefined, "The id of an event that was given none");
      t.about = "3";
      seen.put();
      t.match(
        await reply.messages("the request"),
        exactly([second, answer]),
        "The rest of the stream",
      );
    },
  },
  {
    id: "reply-ends",
    title: "A reply ends cleanly without an answer, and stays ended",
    rule: legacy(
      SENDING,
      "A request always gets JSON or an event stream, even if it is cancelled.",
    ),
    nudge: "A cancelled request has no response, yet its POST is still waiting.",
    outline:
      "In finish, set this.finished. With no answer, open the stream if it is not open yet, and end it: 202 is never the reply to a request. In send, return if this.finished.",
    async run(t) {
      const { client, script } = await startHttpServer(t);
      for (const [what, before, end] of [
        ["a cancelled request", [], undefined],
        ["a request that is cancelled after it has logged", [log(t)], undefined],
        ["a request with only a response", [], toolAnswer],
        ["a request that fails after it has logged", [log(t)], errorFor],
      ] as const) {
        const asked = { ...call(t), id: end === errorFor ? 0 : t.random.name() };
        const answer = end?.(t, asked);
        const isStream = !answer || before.length > 0;
        const sentLate = deferred();
        script.onReply = async ({ send, finish }) => {
          for (const message of before) await send(message);
          t.note("the reply is finished, and then the handler sends one more message");
          await finish(answer, isStream ? 400 : 200, log(t));
          sentLate.put();
        };
        const reply = await client.send("POST", { path: "/reply", body: asked });
        reply.expect(200, `The POST of ${what}`, isStream ? EVENT_STREAM : JSON_TYPE);
        const due = answer ? [...before, answer] : [...before];
        t.match(await reply.messages(what), due, `The reply to ${what}`);
        await sentLate.value;
      }
    },
  },
]);
