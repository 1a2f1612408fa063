import {
  brief,
  type Check,
  checkGroup,
  deferred,
  handled,
  inBothEras,
  itemsOf,
  legacy,
  META,
  modern,
  Refusal,
  ScriptedServer,
  type Speaks,
  show,
  type Tester,
} from "../../../grader/author.ts";
import { connected } from "./connected.ts";
import type * as Harness from "./harness.ts";

/** How long the SDK waits for an answer by default. */
const SDK_TIMEOUT_MS = 60_000;

export const opening = checkGroup({ category: "lifecycle", about: "1" }, [
  {
    id: "connects-legacy",
    title: "It connects to a server of the handshake era",
    points: 1,
    rule: legacy("basic/lifecycle#initialization", "A session opens with the handshake."),
    nudge: "The SDK does the handshake inside `connect`. Does your code wait for it?",
    outline:
      'Make `new Client({ name, version }, { versionNegotiation: { mode: "auto", probe: PROBE ' +
      "} })`, await its `connect(transport)`, and return `new DocClient(sdk)`.",
    async run(t) {
      const { server, client } = await connected(t, { speaks: "legacy", tools: [] });
      t.assert(await client.offers("tools"), "connect returned before the handshake was done.");
      await server.wire.expect("notifications/initialized");
      const capabilities = { sampling: undefined, elicitation: undefined, roots: undefined };
      const what = "This client cannot answer requests, so its initialize";
      t.match(server.asked("initialize")[0], { capabilities }, what);

      t.note("Another server refuses the handshake.");
      const on = { initialize: () => new Refusal(-32603, "Not today") };
      await t.rejection(connected(t, { speaks: "legacy", on }), "connect");
    },
  },
  {
    id: "connects-modern",
    title: "It speaks 2026-07-28 to a server that has it",
    points: 2,
    rule: brief("The client connects to either era, and uses 2026-07-28 when the server has both."),
    nudge:
      "By default the SDK uses the handshake, even with a newer server. Which option changes that?",
    outline:
      'Pass `{ versionNegotiation: { mode: "auto", probe: PROBE } }` as the second argument ' +
      "of `new Client`. The SDK then tries 2026-07-28 first.",
    async run(t) {
      for (const speaks of ["both", "modern"] as const) {
        const { server, client } = await connected(t, { speaks, tools: [] });
        const [handshake] = server.wire.all({ method: "initialize" });
        t.assert(!handshake, "Your client sent initialize to a server of 2026-07-28.", handshake);
        await server.wire.expect("server/discover");
        t.assert(await client.offers("tools"), "connect returned before the server had answered.");
      }
      const { connection } = new ScriptedServer(t, { speaks: "modern" });
      const delays = itemsOf(await t.harness<typeof Harness>().timersOfConnect(connection));
      t.assert(
        delays.some((ms) => Number(ms) < SDK_TIMEOUT_MS),
        "Your client would wait a whole minute for a server that ignores server/discover. Is `probe: PROBE` missing?",
      );
    },
  },
]);

async function hearsChanges(t: Tester, speaks: Speaks): Promise<void> {
  const capabilities = { tools: { listChanged: true }, prompts: { listChanged: true } };
  const { server, client } = await connected(t, { speaks, tools: [], capabilities });
  let heard = 0;
  t.match(await client.watchTools(() => void heard++), true, "What watchTools returned");
  let changes = 0;
  for (const atOnce of [1, 2]) {
    t.note(`The server's tools change ${atOnce === 1 ? "once" : "twice"}, and its prompts once.`);
    for (let left = atOnce; left > 0; left--) server.announce("tools");
    server.announce("prompts");
    changes += atOnce;
    await t.settle();
    t.assert(
      heard === changes,
      `After ${changes} change(s) of tools, \`changed\` had run ${heard} times.`,
    );
  }
}

export const changes = checkGroup({ category: "list-changed", points: 1, about: "7" }, [
  {
    id: "watch-legacy",
    title: "It receives list_changed after a handshake",
    rule: legacy("server/tools#list-changed-notification", "The server announces changes unasked."),
    nudge:
      "In this era the server sends notifications without a subscription. What must your client do to receive them?",
    outline:
      "Return false unless `getServerCapabilities()?.tools?.listChanged`. Call " +
      '`setNotificationHandler("notifications/tools/list_changed", …)`. If `getProtocolEra()` ' +
      'is "legacy", return true: in that era `listen` throws.',
    run: (t) => hearsChanges(t, "legacy"),
  },
  {
    id: "watch-modern",
    title: "In 2026-07-28 it listens for list_changed",
    points: 2,
    rule: modern("basic/patterns/subscriptions#opening-a-stream", "Changes go only to listeners."),
    nudge: "A stateless server does not know that you are there until you ask.",
    outline:
      'Set the handler first. Then, if `getProtocolEra()` is "modern", await `listen({ ' +
      "toolsListChanged: true })`. The server sends nothing until you do.",
    run: (t) => hearsChanges(t, "both"),
  },
  {
    id: "watch-declined",
    title: "watchTools returns false when no notifications will come",
    rule: brief("watchTools returns false when the server will not announce changes."),
    nudge:
      "A server can say no in two places: in its capabilities, and in its answer to `listen`. Do you read both?",
    outline:
      "Return false at once unless the capabilities have `tools.listChanged`. After `listen`, " +
      "return whether `honoredFilter.toolsListChanged` is true: the server may decline.",
    async run(t) {
      await t.transcript.routine(() => hearsChanges(t, "legacy"));
      await inBothEras(t, async (speaks) => {
        const prompts = { listChanged: true };
        for (const tools of [{}, { listChanged: false }, undefined]) {
          const capabilities = { tools, prompts };
          const { server, client } = await connected(t, { speaks, capabilities });
          const what = `For the capabilities ${show(capabilities)}, the answer`;
          t.match(await client.watchTools(() => {}), false, what);
          const [listen] = server.wire.all({ method: "subscriptions/listen" });
          t.assert(
            !listen,
            "Your client listens for changes that the server never declared.",
            listen,
          );
        }
      });
      for (const notifications of [{}, { toolsListChanged: false }]) {
        const on = { "subscriptions/listen": () => undefined };
        const { server, client } = await connected(t, { speaks: "both", tools: [], on });
        if (server.asked("initialize").length > 0) return;
        const watching = handled(client.watchTools(() => {}));
        const listen = await Promise.race([server.wire.expect("subscriptions/listen"), watching]);
        const _meta = { [META.subscriptionId]: listen?.id };
        if (listen?.id !== undefined) {
          server.wire.notify("notifications/subscriptions/acknowledged", { notifications, _meta });
        }
        const what = `After a listen that was declined with ${show(notifications)}, the answer`;
        t.match(await watching, false, what);
      }
    },
  },
]);

/** Makes the transport slow to close, as a real process is, and sees that `start` waits for it. */
async function waitsForClose(
  t: Tester,
  what: string,
  start: (server: ScriptedServer) => Promise<unknown>,
) {
  const server = new ScriptedServer(t, { speaks: "legacy" });
  const [began, ended] = [deferred(), deferred()];
  server.connection.close = () => {
    began.put();
    return ended.value;
  };
  let hasReturned = false;
  const call = start(server).then(() => {
    hasReturned = true;
  });
  await Promise.race([t.until(began.value, `${what} to close the transport`), call]);
  await t.settle();
  t.assert(
    !hasReturned,
    `${what} finished before the transport had closed. Is an \`await\` missing?`,
  );
  ended.put();
  await call;
}

export const closing: Check[] = [
  {
    id: "closes",
    title: "close ends the connection, and the calls that are still open",
    category: "lifecycle",
    points: 1,
    about: "8 close",
    rule: legacy("basic/lifecycle#shutdown", "A client ends a session by closing its transport."),
    nudge: "A stdio server lives until its client closes the transport.",
    outline: "Await this.sdk.close().",
    async run(t) {
      await inBothEras(t, async (speaks) => {
        const on = { "tools/call": () => undefined };
        const { server, client } = await connected(t, { speaks, tools: [], on });
        const call = client.callTool(t.random.name());
        await server.wire.expect("tools/call");
        t.assert(!server.closed, "The transport was closed before close() was called.");
        await client.close();
        t.assert(server.closed, "close() finished, but the transport is still open.");
        await t.rejection(call, "The call that was still open");
      });
      await waitsForClose(t, "close()", async ({ connection }) => {
        const client = await t.harness<typeof Harness>().connect(connection);
        await client.close();
      });
    },
  },
  {
    id: "with-client",
    title: "withClient closes after the work, whatever happens",
    category: "lifecycle",
    points: 2,
    about: "8 withClient",
    rule: brief(
      "withClient closes the connection after the work, whether that succeeded or threw.",
    ),
    nudge:
      "When does your code close the client: when `work` returns its Promise, or when that Promise settles?",
    outline:
      "After `DocClient.connect`, write `try { return await work(client); } finally { await " +
      "client.close(); }`. Without the first `await`, `finally` runs before the work is done.",
    async run(t) {
      await inBothEras(t, async (speaks) => {
        for (const throws of [false, true]) {
          const server = new ScriptedServer(t, { speaks });
          const words = t.random.text();
          let [closedEarly, runs] = [false, 0];
          const lent = t.harness<typeof Harness>().lend(server.connection, async (client) => {
            runs++;
            await client.offers("tools");
            closedEarly = server.closed;
            t.note(throws ? "The work throws." : "The work returns.");
            if (throws) throw new Error(words);
            return words;
          });
          const got = throws ? (await t.rejection(lent, "withClient")).message : await lent;
          t.match(got, words, "What withClient passed on");
          t.assert(!closedEarly, "The connection was closed while the work was still running.");
          t.assert(server.closed, "withClient finished, but left the connection open.");
          t.match(runs, 1, "The number of times that the work ran");
        }
      });
      await waitsForClose(t, "withClient", ({ connection }) =>
        t.harness<typeof Harness>().lend(connection, async () => "done"),
      );
    },
  },
];
