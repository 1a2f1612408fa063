import { brief, type Check, deferred, legacy } from "../../../grader/author.ts";
import { call, EVENT_STREAM, log, toolAnswer } from "./messages.ts";
import { startSite } from "./site.ts";

export const RESUMING = "basic/transports#resumability-and-redelivery";

export const lifetime: Check[] = [
  {
    id: "standing-stream",
    title: "GET opens one stream for the server's news",
    category: "list-changed",
    points: 3,
    rule: legacy("basic/transports#multiple-connections", "A message goes out on one stream only."),
    hints: {
      nudge: "The constructor already writes news to this.standing. Who sets it?",
      outline: "End this.standing if there is one, then set it to this.streams.open(response).",
    },
    async run(t) {
      const { visitor, connections } = await startSite(t);
      const session = await visitor.join();
      const listen = async () => {
        const stream = await visitor.send("GET", "/mcp", session);
        stream.expect(200, "A GET", EVENT_STREAM);
        const params = { _meta: { note: t.random.text() } };
        const news = { jsonrpc: "2.0", method: "notifications/tools/list_changed", params };
        await connections[0]?.send(news);
        t.match(await stream.next("news on the GET stream"), news, "The event on the GET stream");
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
    rule: legacy(RESUMING, "A GET with Last-Event-ID continues the stream of that event."),
    hints: {
      nudge: "replay.ts does the work, if events have ids and the GET is handed to it.",
      outline: "Write the id line in formatEvent, use this.reply in post, and resume in get.",
    },
    async run(t) {
      const { visitor, script } = await startSite(t);
      const session = await visitor.join();
      const [asked, seen, missed] = [call(t), log(t), log(t)];
      const answer = toolAnswer(t, asked);
      const [cutOff, finished] = [deferred(), deferred()];
      script.on.set("tools/call", async ({ extras }, done) => {
        await extras.send(seen);
        await cutOff.value;
        await extras.send(missed);
        await done(answer);
        finished.put();
      });
      const reply = await visitor.post(asked, session);
      t.match(await reply.next("the call's first event"), seen, "The first event");
      if (!reply.lastEventId) return t.fail("The event has no id, so nobody can resume from it.");
      reply.hangUp();
      cutOff.put();
      await finished.value;
      const rest = await visitor.send("GET", "/mcp", {
        ...session,
        "last-event-id": reply.lastEventId,
      });
      t.match(await rest.messages("the GET with Last-Event-ID"), [missed, answer], "The replay");
    },
  },
  {
    id: "expiry",
    title: "A session that lies unused expires",
    category: "lifecycle",
    points: 2,
    rule: brief("After more than idleMs without use, a session is closed and its id gets 404."),
    hints: {
      nudge: "The time counts from the last use. Does find call touch, and expire before that?",
      outline: "If the session exists and idleFor() > this.idleMs, this.end(id).",
    },
    async run(t) {
      const idleMs = t.random.int(5, 20) * 60_000;
      const { visitor, advance, connections } = await startSite(t, { idleMs });
      const session = await visitor.join();
      const callAfter = async (ms: number) => {
        t.note(`${ms / 1000} s pass, of the ${idleMs / 1000} s that a session may lie unused`);
        await advance(ms);
        return visitor.post(call(t), session);
      };
      await (await callAfter(idleMs)).messages("A call after idleMs, and no more,");
      await (await callAfter(idleMs - 1000)).messages("A call just in time after the last one");
      (await callAfter(idleMs + 1000)).expect(404, "A call in an expired session");
      await t.settle();
      t.assert(connections[0]?.closed, "The expired session's connection was never closed.");
    },
  },
];
