import {
  brief,
  type Check,
  connectionsTo,
  deferred,
  handled,
  inAnyOrder,
  inBothEras,
  META,
  modern,
  namedServer,
  passTime,
  Refusal,
  silence,
  someTool,
  textResult,
} from "../../../grader/author.ts";
import { fleetOf, newFleet, owned, PATIENCE_MS } from "./fixtures.ts";

const REPORTED = "The list of servers that were reported";

export const connecting: Check[] = [
  {
    id: "client-per-server",
    title: "Each server gets a client of its own, and all are closed at the end",
    category: "lifecycle",
    points: 2,
    about: "1 close",
    rule: modern("architecture/index#clients", "A host makes one client for each server."),
    nudge: "`this.clients` goes by the name that the user gave the server.",
    outline:
      "In `connect`, map `Object.entries(transports)` to async functions that each store " +
      "`await DocClient.connect(transport)` in `this.clients`, and await them all. In " +
      "`close`, await `Promise.allSettled` of every client's `close()`.",
    async run(t) {
      const servers = (["legacy", "both", "legacy"] as const).map((speaks) => {
        const words = t.random.text();
        const on = { "tools/call": () => textResult(words) };
        return Object.assign(namedServer(t, { speaks, tools: [], on }), { words });
      });
      const stubborn = namedServer(t, { speaks: "legacy" });
      stubborn.connection.close = () => Promise.reject(new Error("Could not close"));
      const [slow, exit] = [namedServer(t, { speaks: "legacy" }), deferred<void>()];
      slow.connection.close = () => exit.value;
      t.about = "1 connect";
      const fleet = await fleetOf(t, stubborn, slow, ...servers);
      for (const { name, words, closed } of servers) {
        t.assert(!closed, `The connection to ${name} was closed too soon.`);
        t.match(await fleet.callTool(name, "any"), textResult(words), `The answer of ${name}`);
      }
      t.about = "1 close";
      t.note(`Closing ${stubborn.name} will fail, and closing ${slow.name} will take a while.`);
      let isDone = false;
      const closing = Promise.allSettled([fleet.close()]).then(() => {
        isDone = true;
      });
      await t.settle();
      const wasEarly = isDone;
      exit.put();
      await t.until(closing, "close() to finish");
      for (const { name, closed } of servers) t.assert(closed, `close() left ${name} open.`);
      t.assert(!wasEarly, `close() ended while ${slow.name} was still closing. It should wait.`);
    },
  },
  {
    id: "failed-start",
    title: "A server that fails to start delays no other",
    category: "lifecycle",
    points: 3,
    about: "1 connect",
    rule: brief("A server that fails or hangs is reported and closed, and the others continue."),
    nudge:
      "Does one server wait for the one before it? What happens if closing a failed transport fails too?",
    outline:
      "Give each server an async function with its own try/catch around " +
      "`this.inTime(DocClient.connect(transport))`. In the catch, call `this.report(server, " +
      "reasonOf(error))` and await `transport.close().catch(() => {})`. Await the functions " +
      "together with `Promise.all`.",
    async run(t) {
      const words = t.random.text();
      const unanswered = { "server/discover": silence, initialize: silence };
      const hung = namedServer(t, { speaks: "both", on: unanswered });
      const missing = namedServer(t, { speaks: "legacy" });
      missing.connection.open = () => Promise.reject(new Error("spawn ENOENT"));
      missing.connection.close = () => {
        missing.closed = true;
        return Promise.reject(new Error("There is no process to close"));
      };
      const refusal = new Refusal(-32603, "No database");
      const broken = namedServer(t, { speaks: "legacy", on: { initialize: () => refusal } });
      const good = namedServer(t, {
        speaks: "both",
        on: { "tools/call": () => textResult(words) },
      });
      const [slow, start] = [namedServer(t, { speaks: "legacy" }), deferred<void>()];
      const { open } = slow.connection;
      slow.connection.open = (...ends) => start.value.then(() => open(...ends));

      const { fleet, reported } = await newFleet(t);
      let isDone = false;
      const servers = [hung, missing, slow, broken, good];
      const connected = fleet.connect(connectionsTo(servers)).finally(() => {
        isDone = true;
      });
      connected.catch(t.abort);
      await t.settle();
      const hasStarted = good.wire.heard.length > 0;
      t.assert(hasStarted, `${good.name} had to wait for ${hung.name}, which hangs.`);
      await passTime(t, fleet, PATIENCE_MS - 1);
      t.assert(!isDone, `connect ended while ${slow.name} still had time to start.`);
      t.note(`${slow.name} starts, just in time.`);
      start.put();
      await passTime(t, fleet, 1);
      t.assert(isDone, `connect is still waiting for ${hung.name} after PATIENCE_MS.`);

      const failed = [hung.name, missing.name, broken.name];
      t.match(reported, inAnyOrder(failed), REPORTED);
      for (const { name, closed } of [hung, missing, broken]) {
        t.assert(closed, `The transport of ${name} was left open, and with it a process.`);
        await t.rejection(fleet.callTool(name, "any"), `A call to ${name}, which never started,`);
      }
      for (const { name, closed } of [slow, good]) {
        t.assert(!closed, `The transport of ${name} was closed, although it started in time.`);
      }
      const result = await fleet.callTool(good.name, "any");
      t.match(result, textResult(words), "The good server's answer");
    },
  },
];

export const listing: Check[] = [
  {
    id: "gathers-lists",
    title: "Lists come from every server that answers, labelled with their owner",
    category: "primitives",
    points: 3,
    about: "2 gather",
    rule: brief("A server that fails to list is reported, and adds nothing this time."),
    nudge: "One rejection makes Promise.all reject. And is a failed list still in your cache?",
    outline:
      "In `gather`, map each client to an async function that awaits " +
      "`this.inTime(list(client))` and returns `{ server, item }` for each item. On an error " +
      "it reports the server and returns []. Await them together and flatten. In " +
      "`ToolList.get`, call `forget()` before you throw an error again.",
    async run(t) {
      const withTools = (speaks: "legacy" | "both") =>
        namedServer(t, { speaks, tools: [someTool(t), someTool(t)], on: {} });
      const [hung, flaky] = [withTools("legacy"), withTools("both")];
      const good = [withTools("legacy"), withTools("both")];
      hung.script.on = { "tools/list": silence };
      const failing = { "tools/list": () => new Refusal(-32603, "Try again") };
      flaky.script.on = failing;
      const { fleet, reported } = await newFleet(t);
      await t.transcript.routine(() => fleet.connect(connectionsTo([hung, flaky, ...good])));

      async function list() {
        const tools = handled(fleet.tools());
        await t.settle();
        const waiting = [hung, flaky, ...good].find((it) => it.asked("tools/list").length === 0);
        if (waiting)
          t.fail(`${waiting.name} was not asked for its tools while another server hung.`);
        await fleet.advance(PATIENCE_MS);
        return t.until(tools, "tools() to give up on a server that hangs");
      }
      t.match(await list(), inAnyOrder(good.flatMap(owned)), "What tools() returned");
      t.match(reported, inAnyOrder([hung.name, flaky.name]), REPORTED);

      t.note(`${flaky.name} has recovered.`);
      flaky.script.on = {};
      const all = [flaky, ...good].flatMap(owned);
      t.match(await list(), inAnyOrder(all), "What tools() returned the second time");
      const again = "Once it has hung a second time, the list of new reports";
      t.match(reported.slice(2), [hung.name], again);

      t.note(`${hung.name} has recovered, and ${flaky.name} fails again.`);
      hung.script.on = {};
      flaky.script.on = failing;
      for (const server of [hung, flaky]) server.announce();
      await t.settle();
      const rest = [hung, ...good].flatMap(owned);
      t.match(await list(), inAnyOrder(rest), "What tools() returned the third time");
      t.match(reported.slice(3), [flaky.name], "The third time, the list of new reports");
    },
  },
  {
    id: "caches-tools",
    title: "A tool list is reused until the server says that it has changed",
    category: "list-changed",
    points: 2,
    about: "2 get",
    rule: brief("A list that is known to be fresh is reused, and list_changed ends that."),
    nudge: "What does your cache hold if list_changed arrives while tools/list is still open?",
    outline:
      "Await `this.watched`. If it is true, store the promise and not its value: `this.cached " +
      "??= this.client.listTools()`. Await that, and call `forget()` if it fails.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const server = namedServer(t, { speaks, tools: [someTool(t)] });
        const fleet = await fleetOf(t, server);
        await Promise.all([fleet.tools(), fleet.tools()]);
        t.match(await fleet.tools(), owned(server), "What tools() returned");
        t.match(
          server.asked("tools/list").length,
          1,
          "The number of tools/list requests for three calls",
        );

        const slow = deferred<object>();
        server.script.on = { "tools/list": () => slow.value };
        server.announce();
        const outdated = fleet.tools();
        await t.settle();
        t.note("The tools change again, while the answer to tools/list is on its way.");
        Object.assign(server.script, { tools: [someTool(t)], on: {} });
        server.announce();
        await t.settle();
        slow.put({ tools: [someTool(t)] });
        await outdated;
        t.match(await fleet.tools(), owned(server), "What tools() returned after the changes");
      }),
  },
  {
    id: "silent-server",
    title: "A server that announces nothing is asked each time",
    category: "list-changed",
    points: 1,
    about: "2 get",
    rule: brief("A list is cached only if its server will announce changes."),
    nudge: "What would ever clear this server's cache?",
    outline: "If `await this.watched` is false, return this.client.listTools().",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        // A modern server may declare listChanged, and still decline to tell this client.
        const capabilities = { tools: speaks === "legacy" ? {} : { listChanged: true } };
        const server = namedServer(t, { speaks, capabilities });
        server.acceptsListeners = false;
        const fleet = await fleetOf(t, server);
        for (const time of ["first", "second"]) {
          server.script.tools = [someTool(t)];
          t.match(await fleet.tools(), owned(server), `What tools() returned the ${time} time`);
        }
      }),
  },
  {
    id: "listens-first",
    title: "No list is kept from before the server agreed to announce changes",
    category: "list-changed",
    points: 1,
    about: "2 get",
    rule: brief("`this.watched` is awaited before the server is asked for a list to keep."),
    nudge: "Who tells you of a change that comes between your list and your subscription?",
    outline: "Await this.watched, and only then call listTools.",
    async run(t) {
      const on = { "subscriptions/listen": silence };
      const server = namedServer(t, { speaks: "both", tools: [someTool(t)], on });
      const fleet = await fleetOf(t, server);
      const first = handled(fleet.tools());
      await t.settle();
      t.note("The tools change before the subscription starts, so that is not announced.");
      server.script.tools = [someTool(t)];
      for (const { id } of server.wire.all({ method: "subscriptions/listen" })) {
        server.wire.notify("notifications/subscriptions/acknowledged", {
          notifications: { toolsListChanged: true },
          _meta: { [META.subscriptionId]: id },
        });
      }
      await first;
      t.match(await fleet.tools(), owned(server), "What the next call of tools() returned");
    },
  },
];
