import {
  asEvent,
  brief,
  checkGroup,
  EVENT_STREAM,
  exactly,
  JSON_TYPE,
  show,
} from "../../../grader/author.ts";
import { startClient } from "./client.ts";
import type * as Harness from "./harness.ts";
import { call, errorFor, log, toolAnswer } from "./messages.ts";

export const awkwardForClient = checkGroup({ category: "transport", points: 1, awkward: true }, [
  {
    id: "unusual-replies",
    title: "A reply is read whatever its Content-Type and event ids",
    about: "9 readReply",
    rule: brief(
      "A body whose media type is not EVENT_STREAM is one message. The bookmark has the last id of any event.",
    ),
    nudge: "A media type has no case, and may have parameters, or be missing.",
    outline: "Compare mediaType(...) with EVENT_STREAM, and parse every other body.",
    async run(t) {
      const { readAll } = t.harness<typeof Harness>();
      const answer = toolAnswer(t, call(t));
      const [json, event] = [JSON.stringify(answer, null, 1), asEvent(answer)];
      async function expectRead(body: string, type: string | undefined, more = {}) {
        t.note(`readReply gets the Content-Type ${show(type)} and the body ${show(body, 400)}`);
        const due = { messages: exactly([answer]), ...more };
        t.match(await readAll(body, type), due, "The outcome of readReply");
      }
      await expectRead(json, JSON_TYPE);
      await expectRead(event, EVENT_STREAM);
      for (const [body, type] of [
        [event, "Text/Event-Stream ; charset=UTF-8"],
        [json, "text/plain"],
        [json, `${JSON_TYPE}; not="${EVENT_STREAM}"`],
        [json, undefined],
      ] as const) {
        await t.awkward(type ? `the Content-Type ${type}` : "no Content-Type", () =>
          expectRead(body, type),
        );
      }
      t.about = "10";
      for (const [what, body, lastEventId] of [
        ["the event id 0", `id: 0\n${event}`, "0"],
        ["event ids that do not rise", `id: 9\ndata:\n\nid: 007\n${event}`, "007"],
        ["an event id that comes twice", `id: 1\ndata:\n\nid: 1\n${event}`, "1"],
        ["an id on an event that is skipped", `id: a\n${event}id: b\ndata: [DONE]\n\n`, "b"],
      ] as const) {
        await t.awkward(what, () => expectRead(body, EVENT_STREAM, { lastEventId }));
      }
    },
  },
  {
    id: "calls-apart",
    title: "Each call waits for its own response",
    about: "9 receive",
    rule: brief(
      "Every message in a reply is delivered, and only the response with the request's id ends the send.",
    ),
    nudge: 'The ids 7 and "7" are different. And what do two open streams share?',
    outline: "Compare ids with ===, and make the decoder and the parser inside readEvents.",
    async run(t) {
      const { send, delivered } = await startClient(t);
      async function expectDelivered(id: string | number, before: object[]): Promise<void> {
        const posted = await send({ ...call(t), id });
        const messages = [...before, toolAnswer(t, posted.given)];
        posted.stream(messages);
        await posted.sent();
        t.match(delivered.splice(0), exactly(messages), "What the receiver got");
      }
      await expectDelivered(t.random.name(), []);
      const [id, line] = [t.random.int(1, 999), log(t)];
      await t.awkward(`a response with the id "${id}" before the one with ${id}`, () =>
        expectDelivered(id, [toolAnswer(t, { id: String(id) })]),
      );
      await t.awkward(
        "an error with no id, and one message twice, before the response to the id 0",
        () =>
          expectDelivered(0, [{ jsonrpc: "2.0", error: errorFor(t, { id }).error }, line, line]),
      );
      await t.awkward("two streams that are open at once", async () => {
        t.about = "10";
        const slow = await send(call(t));
        const answer = toolAnswer(t, slow.given);
        const bytes = Buffer.from(asEvent(answer));
        const cut = bytes.indexOf("😀") + 2;
        slow.stream([], [bytes.subarray(0, cut)]);
        await expectDelivered(t.random.name(), []);
        slow.more([answer], [bytes.subarray(cut)]);
        slow.end();
        await slow.sent();
        t.match(delivered, [answer], "What the receiver got");
      });
    },
  },
]);
