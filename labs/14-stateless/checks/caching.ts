import {
  ALL_FEATURES,
  checkGroup,
  exactly,
  handled,
  type Json,
  modern,
  show,
  someInitializeResult,
} from "../../../grader/author.ts";
import { LISTS, newUser, READ } from "./cache-user.ts";
import { answers, newHost } from "./clients.ts";
import { ACKNOWLEDGED, changed, someUri, tagged, UPDATED } from "./service.ts";

const CACHING = "server/utilities/caching";

const DAY_MS = 86_400_000;

export const caching = checkGroup({ points: 3 }, [
  {
    id: "cache-ttl",
    title: "A result is reused for exactly its ttlMs",
    category: "primitives",
    about: "B3 recall",
    rule: modern(
      `${CACHING}#freshness-calculation`,
      "A result is fresh while now < arrival + ttlMs.",
    ),
    nudge: "At `staleAt` itself, the result is stale. No `ttlMs` means 0.",
    outline:
      "`keep` stores `staleAt: clock.now() + ttlMs`. `recall` wants `clock.now() < staleAt`.",
    async run(t) {
      const host = await newHost(t);
      const user = await newUser(t, host, {});
      for (const [ttlMs, cacheScope] of [
        [t.random.int(2000, 9000), "private"],
        [t.random.int(8, 20) * DAY_MS, "public"],
        [1, "private"],
      ] as const) {
        user.hints = { ttlMs, cacheScope };
        const note = { uri: someUri(t) };
        const first = await user.fetches("Nothing is cached yet", READ, note);
        await user.fetches("This is another resource", READ, { uri: someUri(t) });
        await host.wait(ttlMs - 1);
        await user.recalls(first, "The result is still fresh", READ, note);
        await host.wait(1);
        const second = await user.fetches("The time is up", READ, note);
        await user.recalls(second, "The new result is fresh", READ, note);
      }

      t.about = "B3 keep";
      for (const brief of [0, -5, undefined, null, "60000", true]) {
        user.hints = { ttlMs: brief, cacheScope: "private" };
        await user.fetches("No list so far could be cached", "tools/list");
        const why = `The last result's ttlMs was ${JSON.stringify(brief) ?? "absent"}`;
        await user.fetches(why, "tools/list");
      }
    },
  },
  {
    id: "cache-scope",
    title: "Users share public results, and never private ones",
    category: "security",
    about: "B3 keep",
    rule: modern(
      `${CACHING}#cache-scope-field`,
      "A private result is never served to another caller.",
    ),
    nudge: "If the server did not say, which is the safe guess?",
    outline: 'Use `shared` only for `cacheScope === "public"`. `recall` looks in both stores.',
    async run(t) {
      const host = await newHost(t);
      const [ann, bob] = [await newUser(t, host, {}), await newUser(t, host, {})];
      for (const cacheScope of ["public", "private", undefined, "Public", "public ", true]) {
        ann.hints = bob.hints = { ttlMs: 60_000, cacheScope };
        const note = { uri: someUri(t) };
        const hers = await ann.fetches("Nothing is cached yet", READ, note);
        const why = `The other user's result had the scope ${cacheScope === undefined ? "unstated" : show(cacheScope)}`;
        if (cacheScope === "public") await bob.recalls(hers, why, READ, note);
        else await bob.fetches(why, READ, note);
        await ann.recalls(hers, "This user's own result is still fresh", READ, note);
      }

      t.about = "B3 recall";
      for (const [first, then] of [
        ["private", "public"],
        ["public", "private"],
      ]) {
        const note = { uri: someUri(t) };
        ann.hints = { ttlMs: 1000, cacheScope: first };
        await ann.fetches("Nothing is cached yet", READ, note);
        await host.wait(1000);
        ann.hints = { ttlMs: 1000, cacheScope: then };
        const fresh = await ann.fetches("The time is up", READ, note);
        const why = `A fresh ${then} result is stored beside a stale ${first} one`;
        await ann.recalls(fresh, why, READ, note);
      }
    },
  },
  {
    id: "cache-invalidation",
    title: "A notification makes the results that it concerns stale, and only those",
    category: "list-changed",
    about: "B4",
    rule: modern(
      `${CACHING}#interaction-with-notifications`,
      "A notification makes a cached result stale at once.",
    ),
    nudge: "One notification can concern two lists, and an update concerns one URI.",
    outline: "For each method in `MADE_STALE.get(method)`, call `forget(stale, params?.uri)`.",
    async run(t) {
      for (const cacheScope of ["private", "public"]) {
        const user = await newUser(t, await newHost(t), { ttlMs: 60_000, cacheScope });
        const uri = someUri(t);
        const [edited, untouched] = [{ uri }, { uri: `${uri}/0` }];
        const notifications = {
          toolsListChanged: true,
          promptsListChanged: true,
          resourcesListChanged: true,
          resourceSubscriptions: [edited.uri],
        };
        void user.client.request("subscriptions/listen", { notifications });
        const tag = tagged((await user.wire.expect("subscriptions/listen")).id);
        user.wire.notify(ACKNOWLEDGED, { notifications, ...tag });

        const cached: { method: string; params?: { uri: string }; result?: object }[] = [
          ...LISTS.map((method) => ({ method })),
          ...[edited, untouched].map((params) => ({ method: READ, params })),
        ];
        for (const each of cached) {
          each.result = await user.fetches("Nothing is cached yet", each.method, each.params);
        }
        for (const [change, about, ...stale] of [
          [changed("tools"), undefined, "tools/list"],
          [changed("prompts"), undefined, "prompts/list"],
          [changed("resources"), undefined, "resources/list", "resources/templates/list"],
          [UPDATED, edited, READ],
        ] as const) {
          user.wire.notify(change, { ...about, ...tag });
          await t.settle();
          for (const each of cached) {
            const { method, params, result } = each;
            if (params === about && stale.some((it) => it === method)) {
              each.result = await user.fetches(`The server sent ${change}`, method, params);
            } else {
              const why = `${change} was not about this ${params ? "resource" : "list"}`;
              await user.recalls(result, why, method, params);
            }
          }
        }
      }

      t.note("a legacy server's notification has no params at all");
      const { client, wire } = await (await newHost(t)).newClient();
      wire.on("initialize", () => someInitializeResult(t, ALL_FEATURES));
      const greeting = client.initialize();
      wire.refuse(await wire.expect("server/discover"), -32601, "Unknown");
      await t.until(greeting, "initialize to return");
      const listTools = async () => ({ tools: await client.listTools() });
      await answers(t, wire, "tools/list", handled(listTools()));
      wire.notify(changed("tools"));
      await t.settle();
      await answers(t, wire, "tools/list", handled(listTools()));
    },
  },
  {
    id: "client-follows",
    title: "The client tells its subscriptions apart by their ids",
    category: "list-changed",
    about: "B5",
    rule: modern(
      "basic/patterns/subscriptions#receiving-notifications",
      "On stdio, a client matches a notification to its subscription by subscriptionId.",
    ),
    nudge: "Every subscription hears every notification on the link, acknowledgements included.",
    outline:
      "Return unless `metaOf(notification.params)[Meta.subscriptionId] === id`. For `notifications/subscriptions/acknowledged`, call `acknowledged` with `params.notifications`. Give any other to `onNotification`.",
    async run(t) {
      const { client, wire } = await (await newHost(t)).modernClient();
      async function open() {
        const uri = someUri(t);
        const heard: Json[] = [];
        const filter = { toolsListChanged: true, resourceSubscriptions: [uri] };
        const opened = client.follow(filter, (change) => void heard.push(change));
        const request = await wire.expect("subscriptions/listen");
        return { uri, heard, opened, id: request.id, tag: tagged(request.id) };
      }
      const both = [await open(), await open()].reverse();
      wire.notify(ACKNOWLEDGED, { notifications: { toolsListChanged: true } });
      for (const { uri, tag } of both) {
        wire.notify(ACKNOWLEDGED, { notifications: { resourceSubscriptions: [uri] }, ...tag });
        wire.notify(UPDATED, { uri, ...tag });
      }
      wire.notify("notifications/message", { level: "info", data: "This belongs to neither." });
      for (const { uri, heard, opened } of both) {
        const granted = { toolsListChanged: undefined, resourceSubscriptions: [uri] };
        t.match(await t.until(opened, "follow to return"), { granted }, "The subscription");
        await t.settle();
        t.match(
          heard,
          [{ method: UPDATED, params: { uri } }],
          "The list of notifications that it passed on",
        );
      }

      const { heard, opened, id, tag } = await open();
      wire.notify(ACKNOWLEDGED, { notifications: {}, ...tag });
      const what = "With nothing granted, the subscription";
      t.match(await t.until(opened, "follow to return"), { granted: exactly({}) }, what);
      const alike = typeof id === "number" ? String(id) : Number(id);
      wire.notify(changed("prompts"), tagged(alike));
      wire.notify(changed("prompts"));
      const methods = [changed("tools"), changed("tools"), "notifications/subscriptions/other"];
      for (const method of methods) wire.notify(method, tag);
      await t.settle();
      const own = methods.map((method) => ({ method, params: tag }));
      t.match(
        heard,
        own,
        `For the id ${show(id)}, which is not ${show(alike)}, the list of notifications passed on`,
      );
    },
  },
]);
