import { brief, checkGroup, modern, oneOf, show, type Wire } from "../../../grader/author.ts";
import {
  ACKNOWLEDGED,
  callAnyTool,
  changed,
  changesOn,
  onPipe,
  someUri,
  subscribe,
  tagged,
  UPDATED,
} from "./service.ts";

export const listening = checkGroup({ category: "list-changed", points: 2, about: "A4 listen" }, [
  {
    id: "acknowledgement",
    title: "A subscription opens with the part of its filter that the server can honour",
    about: "A4 grant",
    rule: modern(
      "basic/patterns/subscriptions#acknowledgment",
      "The first message of a subscription acknowledges it, and leaves out what the server does not support.",
    ),
    nudge: "A field is granted when the client asks for it and the capabilities promise it.",
    outline:
      "In `grant`, copy each wanted field if its capability has `listChanged`, or `subscribe` for the URIs. In `listen`, throw InvalidParams unless `isObject(params.notifications)`. Before you watch the service, `context.notify` the acknowledgement, with the granted filter as `notifications` and `context.id` as Meta.subscriptionId in `_meta`.",
    async run(t) {
      const all = {
        toolsListChanged: true,
        promptsListChanged: true,
        resourcesListChanged: true,
        resourceSubscriptions: [someUri(t), someUri(t)],
      };
      const off = oneOf(undefined, false, []);
      const none = Object.fromEntries(Object.keys(all).map((field) => [field, off]));
      const grants = async (wire: Wire, filter: object, fields: object, when: string) => {
        const { granted } = await subscribe(wire, filter);
        t.match(granted, { ...none, ...fields }, `${when}, the granted filter`);
      };

      const { wire } = await onPipe(t);
      const unknown = t.random.name();
      const withUnknown = { ...all, [unknown]: true };
      await grants(wire, withUnknown, { ...all, [unknown]: undefined }, "With every capability");
      for (const [field, value] of Object.entries(all)) {
        await grants(wire, { [field]: value }, { [field]: value }, `With only ${field} wanted`);
      }
      const declined = {
        toolsListChanged: false,
        promptsListChanged: false,
        resourcesListChanged: false,
      };
      await grants(wire, declined, {}, "With nothing wanted");
      for (const notifications of [undefined, null, [], "all"]) {
        await wire.error("subscriptions/listen", { notifications }, -32602);
      }

      const quiet = { tools: {}, prompts: { listChanged: false }, resources: { subscribe: false } };
      for (const [capabilities, field] of [
        [{ ...quiet, tools: { listChanged: true } }, "toolsListChanged"],
        [{ ...quiet, prompts: { listChanged: true } }, "promptsListChanged"],
        [{ ...quiet, resources: { listChanged: true } }, "resourcesListChanged"],
        [{ ...quiet, resources: { subscribe: true } }, "resourceSubscriptions"],
      ] as const) {
        const { wire } = await onPipe(t, { capabilities });
        await grants(
          wire,
          all,
          { [field]: all[field] },
          `With the capabilities ${show(capabilities)}`,
        );
      }
      await grants((await onPipe(t, { capabilities: {} })).wire, all, {}, "With no capabilities");

      t.about = "A4 listen";
      t.note("this service announces a change as soon as it is watched");
      const busy = await onPipe(t, { firstNews: changed("tools") });
      await subscribe(busy.wire, all);
      t.match(busy.wire.heard[0], { method: ACKNOWLEDGED }, "The subscription's first message");
    },
  },
  {
    id: "news-as-asked",
    title: "Each subscription gets the notifications that it asked for, under its own id",
    points: 3,
    rule: modern(
      "basic/patterns/subscriptions#receiving-notifications",
      "A server sends only the kinds of notification that were asked for, each with its subscription's id.",
    ),
    nudge: "The service tells every watcher everything. One pipe may carry several subscriptions.",
    outline:
      "Call `service.watch`. In the listener, if `covers(granted, change)`, call `context.notify(change.method, withMeta(change.params, tag))`, where `tag` has `context.id` as Meta.subscriptionId.",
    async run(t) {
      const { service, wire } = await onPipe(t);
      const uri = someUri(t);
      await service.serves(callAnyTool(t, wire));
      await service.announce(changed("tools"));
      const first = await subscribe(wire, { toolsListChanged: true }, 0);
      const filter = { promptsListChanged: true, resourceSubscriptions: [someUri(t), uri] };
      const second = await subscribe(wire, filter, t.random.name());

      for (const feature of ["tools", "resources", "prompts"])
        await service.announce(changed(feature));
      await service.announce(UPDATED, { uri: someUri(t) });
      const update = { uri, _meta: { "com.example/trace": t.random.name() } };
      await service.announce(UPDATED, update);
      const ofFirst = await changesOn(t, wire, first.id);
      t.match(ofFirst, [changed("tools")], "The first subscription's list of notifications");
      const ofSecond = await changesOn(t, wire, second.id);
      t.match(
        ofSecond,
        [changed("prompts"), UPDATED],
        "The second subscription's list of notifications",
      );
      t.match(wire.all({ method: UPDATED }), [{ params: update }], "The list of updates");
      const sent = wire.all({ id: undefined }).length;
      t.assert(
        sent === 5,
        `Two acknowledgements and three changes were due, but ${sent} notifications came.`,
      );
      for (const _again of [1, 2]) await service.announce(changed("tools"));
      const thrice = Array(3).fill(changed("tools"));
      t.match(
        await changesOn(t, wire, first.id),
        thrice,
        "The first subscription's list of notifications",
      );

      t.note("a service announces changes that its capabilities do not promise");
      const modest = await onPipe(t, { capabilities: { prompts: {}, resources: {} } });
      const third = await subscribe(modest.wire, filter);
      await modest.service.announce(changed("prompts"));
      await modest.service.announce(UPDATED, { uri });
      t.match(
        await changesOn(t, modest.wire, third.id),
        [],
        "With nothing granted, the list of notifications",
      );

      const ended = "This subscription was answered, which ends it.";
      for (const { id } of [first, second]) wire.never({ id }, ended);
      modest.wire.never({ id: third.id }, ended);
    },
  },
  {
    id: "subscription-ends",
    title: "A subscription ends when it is cancelled, or when the server shuts down",
    rule: brief(
      "When its signal fires, a subscription stops watching, and returns a result with its id.",
    ),
    nudge: "`watch` returns something. A server that drops it leaks a listener for every client.",
    outline: "`await aborted(context.signal)`, call the stop function, return `{ _meta: tag }`.",
    async run(t) {
      const { service, wire } = await onPipe(t);
      const cancelled = await subscribe(wire, { toolsListChanged: true });
      const kept = await subscribe(wire, { toolsListChanged: true });
      wire.notify("notifications/cancelled", { requestId: cancelled.id });
      await wire.error("subscriptions/listen", {}, -32602);
      await service.hasWatchers(1, "One subscription is open");
      await service.announce(changed("tools"));
      t.match(
        await changesOn(t, wire, kept.id),
        [changed("tools")],
        "The other subscription's list of notifications",
      );

      t.note("the connection closes");
      await wire.close();
      const goodbye = await wire.responseTo(kept.id, "subscriptions/listen");
      t.match(goodbye, { result: tagged(kept.id) }, "The last message");
      await service.hasWatchers(0, "Both subscriptions are over");

      const late = await service.connect();
      late.connect((text) => late.remote.deliver(text, { signal: true }));
      t.note("the signal of the next request has fired before it is served");
      await late.remote.abort();
      late.send("subscriptions/listen", { notifications: { toolsListChanged: true } });
      await service.hasWatchers(0, "This subscription's signal has fired already");
    },
  },
]);
