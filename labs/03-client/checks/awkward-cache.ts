import {
  brief,
  type Check,
  everyOrder,
  type Json,
  type JsonObject,
  type Tester,
} from "../../../grader/author.ts";
import { CHANGED, clientWithList, LIST } from "./cache.ts";
import { newClient, readyClient, toolList } from "./fixtures.ts";

interface ListCall {
  /** How many changes and refusals there had been when it started. */
  changes: number;
  refusals: number;
  ending?: { tools: Json } | "failed";
}

/** Steps for a new client. The server's only tool is named after the number of changes so far. */
async function cacheSteps(t: Tester) {
  const { client, wire } = await readyClient(t);
  const now = { changes: 0, refusals: 0 };
  /** Requests with no answer yet, and the list that the server had when each came. */
  const open: { request: JsonObject; changes: number }[] = [];
  const calls = new Set<ListCall>();
  /** One at first, and one more for each change and each refusal. */
  let allowedRequests = 1;
  wire.on(LIST.method, (request) => void open.push({ request, changes: now.changes }));
  let asked = 0;

  function judge({ changes, refusals, ending }: ListCall): void {
    if (ending === "failed") {
      t.assert(
        now.refusals > refusals,
        "listTools failed, although nothing was refused since it began.",
      );
    } else {
      const isFresh = Number(ending?.tools?.[0]?.name) >= changes;
      t.assert(isFresh, "listTools gave a list from before a list_changed that it started after.");
    }
  }

  const step = (action: () => void) => async () => {
    const sent = t.sandbox.channel.sent;
    action();
    // With no request open, there is nothing to answer or refuse.
    if (t.sandbox.channel.sent === sent) return;
    await t.settle();
    const requests = wire.all(LIST);
    allowedRequests -= requests.length - asked;
    asked = requests.length;
    const again = "Your client asked again for a list that it had.";
    t.assert(allowedRequests >= 0, again, requests.at(-1));
    for (const call of calls) {
      t.assert(call.ending || open.length > 0, "listTools still waits, but no request is open.");
      if (!call.ending) continue;
      calls.delete(call);
      judge(call);
      const isCached = call.changes === now.changes && call.refusals === now.refusals;
      if (isCached && open.length === 0) allowedRequests = 0;
    }
  };

  return {
    listTools: step(() => {
      const call: ListCall = { ...now };
      calls.add(call);
      // A call that overlaps a request may share it, or send its own.
      if (open.length > 0) allowedRequests++;
      const ended = client.listTools().then(
        (tools) => ({ tools }),
        () => "failed" as const,
      );
      void ended.then((ending) => Object.assign(call, { ending }));
    }),
    list_changed: step(() => {
      now.changes++;
      allowedRequests++;
      wire.notify(CHANGED);
    }),
    "answer the newest request": step(() => {
      const { request, changes } = open.pop() ?? {};
      const tools = [{ name: `${changes}`, inputSchema: { type: "object" } }];
      if (request) wire.reply(request, { tools });
    }),
    "refuse the oldest request": step(() => {
      const { request } = open.shift() ?? {};
      if (!request) return;
      now.refusals++;
      allowedRequests++;
      wire.refuse(request, -32603, "Try again");
    }),
  };
}

export const awkwardCache: Check[] = [
  {
    id: "awkward-cache",
    title: "The cache is right whatever the order of calls, changes and answers",
    category: "list-changed",
    points: 2,
    awkward: true,
    about: "5",
    rule: brief(
      "The list is fetched once, and again only after a change or a failure. It is never stale.",
    ),
    nudge: "Follow the steps one by one. What does `this.tools` hold after each?",
    outline:
      "Keep only the promise in `this.tools`. Set it when you send, and drop it if it rejects.",
    async run(t) {
      const [one, other] = await t.transcript.routine(
        async () => [await clientWithList(t), await clientWithList(t)] as const,
      );
      await t.awkward("two clients, of which one gets list_changed", async () => {
        one.server.tools = toolList(t);
        one.wire.notify(CHANGED);
        await other.lists("The other client's list");
        await one.lists("The list after list_changed");
        const [, again] = other.wire.all(LIST);
        t.assert(!again, "The other client's tools did not change, yet it asked again.", again);
      });
      await t.awkward("a list that is refused after list_changed", async () => {
        one.wire.on(LIST.method, (request) => one.wire.refuse(request, -32603, "Try again"));
        one.wire.notify(CHANGED);
        await t.rejection(one.client.listTools(), "This listTools");
      });
      await t.awkward("forgetTools() while a list is on its way", async () => {
        const { client, wire } = await readyClient(t);
        const [first, fresh] = [client.listTools(), toolList(t)];
        const request = await wire.expect(LIST.method);
        await client.forgetTools();
        wire.on(LIST.method, () => ({ tools: fresh })).reply(request, { tools: toolList(t) });
        await first;
        t.match(await client.listTools(), fresh, "The list after forgetTools()");
      });
      t.about = "8";
      await t.awkward("a list_changed before the handshake", async () => {
        const { wire } = await newClient(t);
        wire.never({}, "Your client sent this before initialize() was called.");
        wire.notify(CHANGED);
      });
      t.about = "5";
      await everyOrder(t, () => cacheSteps(t), 3);
    },
  },
];
