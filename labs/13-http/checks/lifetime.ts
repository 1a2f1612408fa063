import {
  brief,
  type Check,
  deferred,
  EVENT_STREAM,
  legacy,
  type Tester,
} from "../../../grader/author.ts";
import { call, log, notification, toolAnswer } from "./messages.ts";
import { startHttpServer } from "./server.ts";

export const RESUMING = "basic/transports#resumability-and-redelivery";

function news(t: Tester) {
  return notification("notifications/tools/list_changed", { _meta: { note: t.random.text() } });
}

export const lifetime: Check[] = [
  {
    id: "standing-stream",
    title: "GET opens one stream for the server's notifications",
    category: "list-changed",
    points: 3,
    about: "8",
    rule: legacy("basic/transports#multiple-connections", "A message goes out on one stream only."),
    nudge: "The constructor already writes notifications to this.standing. Who sets it?",
    outline:
      "End this.standing if there is one, because a message goes out on one stream only. Then set it to this.streams.open(response).",
    async run(t) {
      const { openSession, connections, script } = await startHttpServer(t);
      const client = await openSession();
      const listen = async () => {
        const stream = (await client.send("GET")).expect(200, "A GET", EVENT_STREAM);
        const change = news(t);
        await t.settle();
        t.note(`the session's connection sends ${change.method}`);
        await connections[0]?.send(change);
        t.match(
          await stream.next("an event on the GET stream"),
          change,
          "The event on the GET stream",
        );
        return stream;
      };
      const first = await listen();
      const second = await listen();
      t.match(await first.messages("the GET that was replaced"), [], "The rest of its stream");

      const line = log(t);
      script.on.set("tools/call", async (asked, send) => {
        await send(line);
        await connections[0]?.send(change);
        return toolAnswer(t, asked);
      });
      const change = news(t);
      const reply = await client.post(call(t));
      t.about = "7";
      t.match(
        await reply.messages("A call"),
        [line, { result: {} }],
        "While a GET is open, a call's stream",
      );
      t.match(
        await second.next("the notification"),
        change,
        "After a call that logged, the next event on the GET stream",
      );
      t.about = "8";
      await (await openSession()).send("GET");
      await listen();
      t.match(
        await second.messages("the second GET that was replaced"),
        [],
        "The rest of its stream",
      );
    },
  },
  {
    id: "replay",
    title: "A client that was cut off gets the rest of its stream",
    category: "transport",
    points: 2,
    about: "8",
    rule: legacy(RESUMING, "A GET with Last-Event-ID continues the stream of that event."),
    nudge: "replay.ts does the work, if events have ids and the GET is handed to it.",
    outline:
      "Write the id line in formatEvent, and use this.reply in post. In get, if there is a last-event-id header, call this.streams.resume with it and the response, and do nothing else.",
    async run(t) {
      const { openSession, script, connections, handled } = await startHttpServer(t);
      const client = await openSession();
      const standing = await client.send("GET");
      const resume = (id?: string) => client.send("GET", { headers: { "last-event-id": id } });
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
      t.about = "7";
      reply.hangUp();
      await t.settle();
      await t.settle();
      const goesOn = !connections[0]?.closed && handled.at(-1)?.message?.id === asked.id;
      t.assert(
        goesOn,
        "A broken connection cancels nothing, but your server closed the session's connection, or sent it a message.",
      );
      cutOff.put();
      await t.settle();
      t.about = "8";
      const rest = await resume(reply.lastEventId);
      t.match(await rest.messages("the GET with Last-Event-ID"), [missed, answer], "The replay");
      (await resume(t.random.name())).expect(400, "A GET with an unknown Last-Event-ID");

      const [before, meanwhile, after] = [news(t), news(t), news(t)];
      await connections[0]?.send(before);
      t.match(
        await standing.next("a notification on the GET stream"),
        before,
        "After another stream was resumed, the next event on the GET stream",
      );
      standing.hangUp();
      await t.settle();
      await t.settle();
      await connections[0]?.send(meanwhile);
      const resumed = (await resume(standing.lastEventId)).expectMessages(
        "A GET that resumes the GET stream",
      );
      await connections[0]?.send(after);
      for (const due of [meanwhile, after]) {
        t.match(
          await resumed.next("the notifications since the GET stream was cut off"),
          due,
          "The next event on the resumed GET stream",
        );
      }
    },
  },
  {
    id: "expiry",
    title: "A session that is not used expires",
    category: "lifecycle",
    points: 2,
    about: "6 find",
    rule: brief("After more than idleMs without use, a session is closed and its id gets 404."),
    nudge:
      "The time counts from the last use. Where in find does a session expire, and where is it used?",
    outline:
      "In expire, call this.end(id) if the session exists and idleFor() > this.idleMs. In find, call this.expire before you look the id up, and session.touch before you return.",
    async run(t) {
      const idleMs = t.random.int(5, 20) * 60_000;
      const { openSession, advance, connections } = await startHttpServer(t, { idleMs });
      const client = await openSession();
      const callAfter = async (ms: number) => {
        t.note(`${ms / 1000} s pass, of the ${idleMs / 1000} s that a session may stay unused`);
        await advance(ms);
        return client.post(call(t));
      };
      await (await callAfter(idleMs)).messages("A call after idleMs, and no more,");
      await (await callAfter(idleMs - 1000)).messages("A call just in time after the last one");
      await advance(1000);
      const younger = await openSession();
      (await callAfter(idleMs - 999)).expect(
        404,
        `A call in an expired session, ${idleMs + 1} ms after the last one,`,
      );
      await t.settle();
      t.assert(connections[0]?.closed, "The expired session's connection was never closed.");
      (await younger.post(call(t))).expect(
        200,
        "A call in another session, which has not expired,",
      );
    },
  },
  {
    id: "in-use",
    title: "Each request of its owner keeps a session alive, and no other",
    category: "lifecycle",
    points: 1,
    about: "6 find",
    rule: brief(
      "Every request that is accepted counts as a use of its session. One that gets 404 does not.",
    ),
    nudge: "A client may only listen. And a stranger who knows the id is not using the session.",
    outline: "In find: expire, look up, compare the user, checkVersion, and only then touch.",
    async run(t) {
      const idleMs = t.random.int(5, 20) * 60_000;
      const { openSession, advance } = await startHttpServer(t, { idleMs });
      const [client, listener] = [await openSession(), await openSession()];
      const wait = () => {
        t.note("two thirds of idleMs pass");
        return advance((idleMs * 2) / 3);
      };
      (await listener.send("GET")).expect(200, "A GET");
      await wait();
      await client.post(notification("notifications/roots/list_changed"));
      await wait();
      await (await client.post(call(t))).messages("A call soon after a notification");
      await wait();
      (await client.post(call(t), { "x-user": t.random.name() })).expect(
        404,
        "A call by another user",
      );
      await wait();
      (await client.send("DELETE")).expect(
        404,
        "A DELETE in a session that only a stranger has tried for over idleMs",
      );
      (await listener.post(call(t))).expect(
        200,
        "A call in a session whose GET has been open all the time",
      );
    },
  },
];
