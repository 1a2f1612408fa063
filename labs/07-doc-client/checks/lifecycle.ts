import {
  brief,
  type Check,
  containing,
  inBothEras,
  legacy,
  modern,
  ScriptedServer,
  type Speaks,
  type Tester,
} from "../../../grader/author.ts";
import { connected } from "./connected.ts";
import type * as Harness from "./harness.ts";

export const opening: Check[] = [
  {
    id: "connects-legacy",
    title: "It connects to a server of the handshake era",
    category: "lifecycle",
    points: 1,
    about: "1",
    rule: legacy("basic/lifecycle#initialization", "A session opens with the handshake."),
    hints: {
      nudge: "The SDK does the handshake inside `connect`. Does your code wait for it?",
      outline:
        "Make a Client in mode auto, await its connect(transport), return new DocClient(it).",
    },
    async run(t) {
      const { server, client } = await connected(t, { speaks: "legacy", tools: [] });
      t.assert(await client.offers("tools"), "connect returned before the handshake was done.");
      await server.wire.expect("notifications/initialized");
    },
  },
  {
    id: "connects-modern",
    title: "It speaks 2026-07-28 to a server that has it",
    category: "lifecycle",
    points: 2,
    about: "1",
    rule: brief("The client connects to either era, and uses 2026-07-28 when the server has both."),
    hints: {
      nudge: "The SDK's default is the handshake, even with a newer server.",
      outline: 'Pass `{ versionNegotiation: { mode: "auto", probe: PROBE } }` to new Client.',
    },
    async run(t) {
      for (const speaks of ["both", "modern"] as const) {
        const { server, client } = await connected(t, { speaks, tools: [] });
        const [handshake] = server.wire.all({ method: "initialize" });
        t.assert(!handshake, "Your client sent initialize to a server of 2026-07-28.", handshake);
        await server.wire.expect("server/discover");
        t.assert(await client.offers("tools"), "connect returned before the server had answered.");
      }
    },
  },
];

async function hearsChanges(t: Tester, speaks: Speaks): Promise<void> {
  const capabilities = { tools: { listChanged: true }, prompts: { listChanged: true } };
  const { server, client } = await connected(t, { speaks, tools: [], capabilities });
  let heard = 0;
  t.match(await client.watchTools(() => void heard++), true, "What watchTools returned");
  for (let changes = 1; changes <= 2; changes++) {
    t.note("The server's tools change, and so do its prompts.");
    server.announce("tools");
    server.announce("prompts");
    await t.settle();
    t.assert(
      heard === changes,
      `After ${changes} change(s) of tools, \`changed\` had run ${heard} times.`,
    );
  }
}

export const changes: Check[] = [
  {
    id: "watch-legacy",
    title: "It hears list_changed after a handshake",
    category: "list-changed",
    points: 1,
    about: "7",
    rule: legacy("server/tools#list-changed-notification", "The server announces changes unasked."),
    hints: {
      nudge: "In this era there is nothing to send, and `listen` throws.",
      outline: "Call setNotificationHandler, and return true if getProtocolEra() is legacy.",
    },
    run: (t) => hearsChanges(t, "legacy"),
  },
  {
    id: "watch-modern",
    title: "In 2026-07-28 it listens for list_changed",
    category: "list-changed",
    points: 2,
    about: "7",
    rule: modern("basic/patterns/subscriptions#opening-a-stream", "Changes go only to listeners."),
    hints: {
      nudge: "A stateless server does not know that you are there until you ask.",
      outline: "After setting the handler, await listen({ toolsListChanged: true }).",
    },
    run: (t) => hearsChanges(t, "both"),
  },
  {
    id: "watch-declined",
    title: "watchTools admits it when no news will come",
    category: "list-changed",
    points: 1,
    about: "7",
    rule: brief("watchTools returns false when the server will not announce changes."),
    hints: {
      nudge: "A host that waits for news which never comes keeps a stale list for ever.",
      outline: "Check tools.listChanged first, and honoredFilter.toolsListChanged after listen.",
    },
    async run(t) {
      await t.transcript.routine(() => hearsChanges(t, "legacy"));
      await inBothEras(t, async (speaks) => {
        const { client } = await connected(t, { speaks, capabilities: { tools: {} } });
        t.match(await client.watchTools(() => {}), false, "Without listChanged, the answer");
        const { client: toolless } = await connected(t, { speaks, capabilities: {} });
        t.match(await toolless.watchTools(() => {}), false, "Without any tools, the answer");
      });
      const { server, client } = await connected(t, { speaks: "both", tools: [] });
      server.acceptsListeners = false;
      const isModern = server.asked("initialize").length === 0;
      const watching = await client.watchTools(() => {});
      if (isModern) t.match(watching, false, "After a declined listen, the answer");
    },
  },
];

export const closing: Check[] = [
  {
    id: "closes",
    title: "close ends the connection, and the calls that are still open",
    category: "lifecycle",
    points: 1,
    about: "8 close",
    rule: legacy("basic/lifecycle#shutdown", "A client ends a session by closing its transport."),
    hints: {
      nudge: "A stdio server lives until its client closes the transport.",
      outline: "Await this.sdk.close().",
    },
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const on = { "tools/call": () => undefined };
        const { server, client } = await connected(t, { speaks, tools: [], on });
        const call = client.callTool(t.random.name());
        await server.wire.expect("tools/call");
        t.assert(!server.closed, "The transport was closed before close() was called.");
        await client.close();
        t.assert(server.closed, "close() finished, but the transport is still open.");
        await t.rejection(call, "The call that was still open");
      }),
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
    hints: {
      nudge: "Inside try, `return work(client)` reaches `finally` before the work is done.",
      outline: "try { return await work(client); } finally { await client.close(); }",
    },
    run: (t) =>
      inBothEras(t, async (speaks) => {
        for (const throws of [false, true]) {
          const server = new ScriptedServer(t, { speaks });
          const words = t.random.text();
          let closedEarly = false;
          const lent = t.harness<typeof Harness>().lend(server.connection, async (client) => {
            await client.offers("tools");
            closedEarly = server.closed;
            t.note(throws ? "The work throws." : "The work returns.");
            if (throws) throw new Error(words);
            return words;
          });
          const got = throws ? (await t.rejection(lent, "withClient")).message : await lent;
          t.match(got, containing(words), "What withClient passed on");
          t.assert(!closedEarly, "The connection was closed while the work was still running.");
          t.assert(server.closed, "withClient finished, but left the connection open.");
        }
      }),
  },
];
