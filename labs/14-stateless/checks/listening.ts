import {
  brief,
  type Check,
  exactly,
  initializeParams,
  type Json,
  modern,
  modernMeta,
  oneOf,
  show,
  type Tester,
  VERSIONS,
  type Wire,
} from "../../../grader/author.ts";
import {
  ACKNOWLEDGED,
  callAnyTool,
  changed,
  onPipe,
  someUri,
  subscribe,
  tagged,
  UPDATED,
} from "./service.ts";

/** The methods of the notifications that a subscription has had so far. */
async function changesOn(t: Tester, wire: Wire, id: unknown): Promise<Json[]> {
  await t.settle();
  const methods = wire.all({ id: undefined, params: tagged(id) }).map(({ method }) => method);
  return methods.filter((method) => method !== ACKNOWLEDGED);
}

export const listening: Check[] = [
  {
    id: "acknowledgement",
    title: "A subscription opens with the part of its filter that the server can honour",
    category: "list-changed",
    points: 2,
    about: "A4 listen",
    rule: modern(
      "basic/patterns/subscriptions#acknowledgment",
      "The first message of a subscription acknowledges it, and leaves out what the server does not support.",
    ),
    hints: {
      nudge: "A field is granted when the client asks for it and the capabilities promise it.",
      outline:
        "Test `listChanged` for each list and `subscribe` for the URIs. Tag the notification with `context.id`.",
    },
    async run(t) {
      const lists = {
        toolsListChanged: true,
        promptsListChanged: true,
        resourcesListChanged: true,
      };
      const all = { ...lists, resourceSubscriptions: [someUri(t)] };
      const grantedOn = async (wire: Wire, filter: object) =>
        (await subscribe(wire, filter)).granted;

      const { wire } = await onPipe(t);
      t.match(await grantedOn(wire, all), all, "The granted filter");
      const off = oneOf(undefined, false);
      const some = { promptsListChanged: true, toolsListChanged: false };
      const prompts = { ...some, toolsListChanged: off, resourcesListChanged: off };
      t.match(await grantedOn(wire, some), prompts, "The granted filter");
      await wire.error("subscriptions/listen", {}, -32602);

      const none = Object.fromEntries(Object.keys(all).map((key) => [key, undefined]));
      const capabilities = { tools: {}, resources: { listChanged: true } };
      const little = await grantedOn((await onPipe(t, { capabilities })).wire, all);
      const resources = { ...none, resourcesListChanged: true };
      t.match(little, resources, "With fewer capabilities, the granted filter");
      const nothing = await grantedOn((await onPipe(t, { capabilities: {} })).wire, all);
      t.match(nothing, none, "With no capabilities, the granted filter");
    },
  },
  {
    id: "news-as-asked",
    title: "Each subscription gets the news that it asked for, under its own id",
    category: "list-changed",
    points: 3,
    about: "A4 listen",
    rule: modern(
      "basic/patterns/subscriptions#receiving-notifications",
      "A server sends only the kinds of news that were asked for, each with its subscription's id.",
    ),
    hints: {
      nudge:
        "The service tells every watcher everything. One pipe may carry several subscriptions.",
      outline: "In the watcher, ask `covers`, then notify with `withMeta(change.params, tag)`.",
    },
    async run(t) {
      const { service, wire } = await onPipe(t);
      const uri = someUri(t);
      await service.serves(callAnyTool(t, wire));
      await service.announce(changed("tools"));
      const first = await subscribe(wire, { toolsListChanged: true }, 0);
      const filter = { promptsListChanged: true, resourceSubscriptions: [uri] };
      const second = await subscribe(wire, filter, t.random.name());

      for (const feature of ["tools", "resources", "prompts"])
        await service.announce(changed(feature));
      await service.announce(UPDATED, { uri: someUri(t) });
      await service.announce(UPDATED, { uri });
      const ofFirst = await changesOn(t, wire, first.id);
      t.match(ofFirst, [changed("tools")], "The first subscription's news");
      const ofSecond = await changesOn(t, wire, second.id);
      t.match(ofSecond, [changed("prompts"), UPDATED], "The second one's news");
      t.match(wire.all({ method: UPDATED }), [{ params: { uri } }], "The list of updates");
      const sent = wire.all({ id: undefined }).length;
      t.assert(
        sent === 5,
        `Two acknowledgements and three changes were due, but ${sent} notifications came.`,
      );
      for (const { id } of [first, second])
        wire.never({ id }, "This subscription was answered, which ends it.");
    },
  },
  {
    id: "subscription-ends",
    title: "A subscription ends when it is cancelled, or when the server shuts down",
    category: "list-changed",
    points: 2,
    about: "A4 listen",
    rule: brief(
      "When its signal fires, a subscription stops watching, and returns a result with its id.",
    ),
    hints: {
      nudge: "`watch` returns something. A server that drops it leaks a listener for every client.",
      outline: "`await aborted(context.signal)`, call the stop function, return `{ _meta: tag }`.",
    },
    async run(t) {
      const { service, wire } = await onPipe(t);
      const cancelled = await subscribe(wire, { toolsListChanged: true });
      const kept = await subscribe(wire, { toolsListChanged: true });
      wire.notify("notifications/cancelled", { requestId: cancelled.id });
      await t.settle();
      await service.announce(changed("tools"));
      t.match(
        await changesOn(t, wire, kept.id),
        [changed("tools")],
        "The other subscription's news",
      );

      t.note("the connection closes");
      await wire.close();
      const goodbye = await wire.responseTo(kept.id, "subscriptions/listen");
      t.match(goodbye, { result: tagged(kept.id) }, "The last message");
      const watchers = await service.remote.watchers();
      t.assert(
        watchers === 0,
        `Both subscriptions are over, but ${show(watchers)} still watch the service.`,
      );
    },
  },
];

export const onePipe: Check[] = [
  {
    id: "both-eras-on-a-pipe",
    title: "One pipe serves both eras, request by request",
    category: "lifecycle",
    points: 3,
    about: "A5",
    rule: modern(
      "basic/versioning#compatibility-matrix",
      "A request with modern _meta is served statelessly, and initialize opens a legacy session.",
    ),
    hints: {
      nudge: "Do not remember which era a client spoke last. Look at each message.",
      outline: "Open both connections once. `handle` picks one with `claimsModern(message)`.",
    },
    async run(t) {
      const { service, wire } = await onPipe(t, {}, "both");
      async function callIn(era: "legacy" | "modern", capabilities: object): Promise<void> {
        wire.meta = era === "modern" ? modernMeta(capabilities) : undefined;
        const client = { protocolVersion: VERSIONS[era], capabilities: exactly(capabilities) };
        const call = await service.serves(callAnyTool(t, wire));
        t.match(call, { client, marker: service.marker }, `The context of this ${era} request`);
      }
      await callIn("modern", {});
      await wire.error("initialize", initializeParams(), -32601);
      wire.meta = undefined;
      await wire.open("legacy", { roots: {} });
      await callIn("modern", { sampling: {} });
      await callIn("legacy", { roots: {} });
    },
  },
  {
    id: "both-eras-hear-news",
    title: "Each era hears of changes in its own way, until the pipe closes",
    category: "list-changed",
    points: 2,
    about: "A5",
    rule: brief(
      "Messages that are not modern requests go to the legacy connection, and close closes both.",
    ),
    hints: {
      nudge: "`notifications/initialized` has no `_meta`. And who stops the session's watcher?",
      outline: "Route notifications like requests, and call `close` on both connections.",
    },
    async run(t) {
      const { service, wire } = await onPipe(t, {}, "both");
      wire.meta = undefined;
      await wire.open("legacy");
      wire.meta = modernMeta();
      const { id } = await subscribe(wire, { promptsListChanged: true });
      await service.announce(changed("tools"));
      await wire.expect(changed("tools"));
      await service.announce(changed("prompts"));
      t.match(await changesOn(t, wire, id), [changed("prompts")], "The subscription's news");

      await wire.close();
      await t.settle();
      const watchers = await service.remote.watchers();
      t.assert(
        watchers === 0,
        "The pipe has closed, but one of its connections still watches the service.",
      );
      t.assert(
        await service.remote.closed(),
        "The pipe has closed, but not its modern connection.",
      );
    },
  },
];
