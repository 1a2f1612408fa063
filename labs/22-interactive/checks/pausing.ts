import { accept, brief, type Check, exactly, modern, type Tester } from "../../../grader/author.ts";
import { type Client, YES } from "./client.ts";
import { SEND, SENDING } from "./confirming.ts";
import { inEras, LEGACY, MODERN } from "./mailer.ts";

const CHANGED = { method: "notifications/tools/list_changed" };
const PAUSING = [...SENDING, "6"];

/** In 2026-07-28 a client hears of changes only after it has asked to. */
async function listen({ wire, era }: Client): Promise<void> {
  if (era === "legacy") return;
  wire.send("subscriptions/listen", { notifications: { toolsListChanged: true } });
  await wire.expect("notifications/subscriptions/acknowledged");
}

async function toolNames(client: Client): Promise<string[]> {
  return (await client.allPages("tools")).map(({ name }) => String(name)).sort();
}

async function mustOffer(t: Tester, client: Client, names: string[], when: string) {
  t.match(await toolNames(client), exactly(names), `${when}, the list of tools`);
}

export const pausing: Check[] = [
  {
    id: "pause-announced",
    title: "Every client hears when send_draft goes, and when it comes back",
    category: "list-changed",
    points: 3,
    about: "6",
    rule: brief("send_draft is listed only while sending is not paused. Each client is told."),
    nudge: "Clients keep the list that they have, until you tell them that it has changed.",
    outline:
      "Give `mail.onPauseChange` a function that calls `sendTool.update({ enabled: !mail.isPaused() })`.",
    run: inEras(MODERN, PAUSING, async (t, client, mailer) => {
      const clients = [
        client,
        await mailer.connect("legacy"),
        await mailer.connect("legacy", t.random.name()),
      ];
      await listen(client);
      await client.mustList("tools", SEND);
      const all = await toolNames(client);
      for (const isPaused of [true, false, true]) {
        const when = `After sending was ${isPaused ? "paused" : "resumed"}`;
        const before = clients.map(({ wire }) => wire.all(CHANGED).length);
        await mailer.setPaused(isPaused);
        for (const [at, each] of clients.entries()) {
          await mustOffer(
            t,
            each,
            all.filter((name) => !isPaused || name !== SEND),
            when,
          );
          const untold = `${when}, client ${at + 1} got no ${CHANGED.method}.`;
          t.assert(each.wire.all(CHANGED).length !== before[at], untold);
        }
      }
    }),
  },
  {
    id: "pause-holds",
    title: "A pause holds for new connections and open questions, and keeps the drafts",
    category: "list-changed",
    points: 2,
    about: "6",
    rule: brief("During a pause, send_draft is not listed and sends nothing. The rest works."),
    nudge: "A client that connects during a pause has missed the change.",
    outline: "Also call your update function once, before you add it as a listener.",
    run: inEras(LEGACY, PAUSING, async (t, client, mailer) => {
      const draft = await client.readyDraft();
      const call = await client.askToSend(draft);
      await mailer.setPaused(true);
      call.answer(YES);
      await call.next();
      await mailer.mustHaveSent("After a yes during a pause");

      const late = await mailer.connect(client.era);
      const listed = "A client that connects during a pause is offered send_draft.";
      t.assert(!(await toolNames(late)).includes(SEND), listed);
      await late.add(draft);
      await late.readyDraft();
      await late.fields(late.call("check_addresses", { addresses: draft.recipients }), {});
      await mailer.setPaused(false);
      await late.mustList("tools", SEND);
      await late.send(draft);
      await mailer.mustHaveSent("After the pause", draft);
    }),
  },
  {
    id: "list-steady",
    title: "A call does not change the list of tools",
    category: "list-changed",
    points: 1,
    about: "6",
    rule: modern(
      "server/tools#capabilities",
      "The set of tools does not vary as a side effect of other requests on the connection.",
    ),
    nudge: "Does a handler add, remove or update a tool?",
    outline: "Only the listener of `mail.onPauseChange` should change a tool.",
    run: inEras(MODERN, [...PAUSING, "4"], async (t, client, mailer) => {
      await listen(client);
      const all = await toolNames(client);
      await client.send(await client.readyDraft());
      const { call } = await client.askToConnect();
      await mailer.remote.setConnected(client.user, true);
      await call.finish(() => accept());
      await mustOffer(t, client, all, "After some calls");
      const [early] = client.wire.all(CHANGED);
      t.assert(!early, "Nothing was paused, yet the client was told that the list changed.", early);
      await mailer.setPaused(true);
      await client.wire.expect(CHANGED.method);
    }),
  },
  {
    id: "listener-removed",
    title: "A connection that ends leaves no listener behind",
    category: "lifecycle",
    points: 1,
    about: "6",
    rule: brief("A connection that has ended leaves no listener in the mail service."),
    nudge: "Each listener keeps its whole server in memory. What does `onPauseChange` return?",
    outline: "Assign the function that it returns to `server.server.onclose`.",
    run: inEras(LEGACY, PAUSING, async (t, client, mailer) => {
      const older = await mailer.connect("legacy");
      const before = await mailer.remote.countListeners();
      const stays = await mailer.connect("legacy");
      t.note("a third client has connected, and the first two close their connections");
      await Promise.all([client.close(), older.close()]);
      await mailer.connect("legacy");
      await t.settle();
      const after = await mailer.remote.countListeners();
      const leak = `Two connections are open, as before, but the mail service has ${after} listeners and had ${before}.`;
      t.assert(Number(after) <= Number(before), leak);
      await mailer.setPaused(true);
      await stays.wire.expect(CHANGED.method);
    }),
  },
];
