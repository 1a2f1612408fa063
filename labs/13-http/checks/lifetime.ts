import { brief, type Check, deferred, EVENT_STREAM, legacy } from "../../../grader/author.ts";
import { call, log, notification, toolAnswer } from "./messages.ts";
import { startHttpServer } from "./server.ts";

export const RESUMING = "basic/transports#resumability-and-redelivery";

export const lifetime: Check[] = [
  {
    id: "standing-stream",
    title: "GET opens one stream for the server's news",
    category: "list-changed",
    points: 3,
    about: "8",
    rule: legacy("basic/transports#multiple-connections", "A message goes out on one stream only."),
    hints: {
      nudge: "The constructor already writes news to this.standing. Who sets it?",
      outline: "End this.standing if there is one, then set it to this.streams.open(response).",
    },
    async run(t) {
      const { openSession, connections } = await startHttpServer(t);
      const client = await openSession();
      const listen = async () => {
        const stream = (await client.send("GET")).expect(200, "A GET", EVENT_STREAM);
        const _meta = { note: t.random.text() };
        const change = notification("notifications/tools/list_changed", { _meta });
        await connections[0]?.send(change);
        t.match(
          await stream.next("an event on the GET stream"),
          change,
          "The event on the GET stream",
        );
        return stream;
      };
      const replaced = await listen();
      await listen();
      t.match(await replaced.messages("the GET that was replaced"), [], "The rest of its stream");
    },
  },
  {
    id: "replay",
    title: "A client that was cut off gets the rest of its stream",
    category: "transport",
    points: 2,
    about: "8",
    rule: legacy(RESUMING, "A GET with Last-Event-ID continues the stream of that event."),
    hints: {
      nudge: "replay.ts does the work, if events have ids and the GET is handed to it.",
      outline: "Write the id line in formatEvent, use this.reply in post, and resume in get.",
    },
    async run(t) {
      const { openSession, script } = await startHttpServer(t);
      const client = await openSession();
      const [asked, seen, missed] = [call(t), log(t), log(t)];
      const answer = toolAnswer(t, asked);
      const cutOff = deferred();
      script.on.set("tools/call", async (_request, send) => {
        await send(seen);
        await cutOff.value;
        await send(missed);
        return answer;
      });
      const reply = await client.post(asked);
      t.match(await reply.next("the call's first event"), seen, "The first event");
      t.assert(reply.lastEventId, "The event has no id, so nobody can resume from it.");
      reply.hangUp();
      cutOff.put();
      await t.settle();
      const rest = await client.send("GET", { headers: { "last-event-id": reply.lastEventId } });
      t.match(await rest.messages("the GET with Last-Event-ID"), [missed, answer], "The replay");
    },
  },
  {
    id: "expiry",
    title: "A session that lies unused expires",
    category: "lifecycle",
    points: 2,
    about: "6 find",
    rule: brief("After more than idleMs without use, a session is closed and its id gets 404."),
    hints: {
      nudge: "The time counts from the last use. Does find call touch, and expire before that?",
      outline: "If the session exists and idleFor() > this.idleMs, this.end(id).",
    },
    async run(t) {
      const idleMs = t.random.int(5, 20) * 60_000;
      const { openSession, advance, connections } = await startHttpServer(t, { idleMs });
      const client = await openSession();
      const callAfter = async (ms: number) => {
        t.note(`${ms / 1000} s pass, of the ${idleMs / 1000} s that a session may lie unused`);
        await advance(ms);
        return client.post(call(t));
      };
      await (await callAfter(idleMs)).messages("A call after idleMs, and no more,");
      await (await callAfter(idleMs - 1000)).messages("A call just in time after the last one");
      (await callAfter(idleMs + 1000)).expect(404, "A call in an expired session");
      await t.settle();
      t.assert(connections[0]?.closed, "The expired session's connection was never closed.");
    },
  },
];
