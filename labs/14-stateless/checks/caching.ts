import {
  ALL_FEATURES,
  type Check,
  handled,
  type Json,
  modern,
  someInitializeResult,
  type Tester,
} from "../../../grader/author.ts";
import { answers, type Host, newHost } from "./clients.ts";
import { ACKNOWLEDGED, changed, freshResult, someUri, tagged, UPDATED } from "./service.ts";

const CACHING = "server/utilities/caching";
const LISTS = ["tools/list", "prompts/list", "resources/list", "resources/templates/list"];
const READ = "resources/read";

/** A modern client, whose server gives a fresh result with the latest `hints` to every request. */
async function newUser(t: Tester, host: Host, hints: object) {
  const { client, wire } = await host.modernClient();
  let latest: object | undefined;
  for (const method of [...LISTS, READ]) {
    wire.on(method, () => {
      latest = freshResult(t, method);
      return { ...latest, resultType: "complete", ...user.hints };
    });
  }
  async function ask(method: string, params?: { uri: string }) {
    latest = undefined;
    t.note(`client.link.request(${method}) ${params ? JSON.stringify(params) : ""}`);
    return t.until(client.request(method, params), `${method} to return`);
  }
  const user = {
    client,
    wire,
    hints,
    /** The request has to reach the server. */
    async fetches(why: string, method: string, params?: { uri: string }) {
      const result = await ask(method, params);
      t.assert(
        latest,
        `${why}, so ${method} should have gone to the server. It came from the cache.`,
      );
      t.match(result, latest, "What the caller got");
      return latest;
    },
    /** The request has to be answered from the cache, with this earlier result. */
    async recalls(earlier: unknown, why: string, method: string, params?: { uri: string }) {
      const result = await ask(method, params);
      t.assert(
        !latest,
        `${why}, so ${method} should have come from the cache. It went to the server.`,
      );
      t.match(result, earlier, "What the caller got");
    },
  };
  return user;
}

export const caching: Check[] = [
  {
    id: "cache-ttl",
    title: "A result is reused until its ttlMs is up, and not a moment longer",
    category: "primitives",
    points: 3,
    about: "B3 recall",
    rule: modern(
      `${CACHING}#freshness-calculation`,
      "A result is fresh while now < arrival + ttlMs.",
    ),
    hints: {
      nudge: "At `staleAt` itself, the result is stale. No `ttlMs` means 0.",
      outline:
        "`keep` stores `staleAt: clock.now() + ttlMs`. `recall` wants `clock.now() < staleAt`.",
    },
    async run(t) {
      const host = await newHost(t);
      const ttlMs = t.random.int(2000, 9000);
      const user = await newUser(t, host, { ttlMs, cacheScope: "private" });
      const note = { uri: someUri(t) };
      const first = await user.fetches("Nothing is cached yet", READ, note);
      await user.fetches("This is another resource", READ, { uri: someUri(t) });
      await host.wait(ttlMs - 1);
      await user.recalls(first, "The result is still fresh", READ, note);
      await host.wait(1);
      await user.fetches("The time is up", READ, note);

      for (const brief of [0, -5, undefined, "60000"]) {
        user.hints = { ttlMs: brief, cacheScope: "private" };
        await user.fetches("No list has been worth keeping", "tools/list");
        const why = `The last result's ttlMs was ${JSON.stringify(brief) ?? "absent"}`;
        await user.fetches(why, "tools/list");
      }
    },
  },
  {
    id: "cache-scope",
    title: "Users share public results, and never private ones",
    category: "security",
    points: 3,
    about: "B3 keep",
    rule: modern(
      `${CACHING}#cache-scope-field`,
      "A private result is never served to another caller.",
    ),
    hints: {
      nudge: "If the server did not say, which is the safe guess?",
      outline: 'Use `shared` only for `cacheScope === "public"`. `recall` looks in both stores.',
    },
    async run(t) {
      const host = await newHost(t);
      const [ann, bob] = [await newUser(t, host, {}), await newUser(t, host, {})];
      for (const cacheScope of ["public", "private", undefined]) {
        ann.hints = bob.hints = { ttlMs: 60_000, cacheScope };
        const note = { uri: someUri(t) };
        const hers = await ann.fetches("Nothing is cached yet", READ, note);
        const why = `The other user's result had the scope ${cacheScope ?? "unstated"}`;
        if (cacheScope === "public") await bob.recalls(hers, why, READ, note);
        else await bob.fetches(why, READ, note);
        await ann.recalls(hers, "This user's own result is still fresh", READ, note);
      }
    },
  },
  {
    id: "cache-invalidation",
    title: "News makes the results that it concerns stale, and only those",
    category: "list-changed",
    points: 3,
    about: "B4",
    rule: modern(
      `${CACHING}#interaction-with-notifications`,
      "A notification makes a cached result stale at once.",
    ),
    hints: {
      nudge: "One notification can concern two lists, and an update concerns one URI.",
      outline: "For each method in `MADE_STALE.get(method)`, call `forget(stale, params?.uri)`.",
    },
    async run(t) {
      for (const cacheScope of ["private", "public"]) {
        const user = await newUser(t, await newHost(t), { ttlMs: 60_000, cacheScope });
        const [edited, untouched] = [{ uri: someUri(t) }, { uri: someUri(t) }];
        const notifications = {
          toolsListChanged: true,
          resourcesListChanged: true,
          resourceSubscriptions: [edited.uri],
        };
        void user.client.request("subscriptions/listen", { notifications });
        const tag = tagged((await user.wire.expect("subscriptions/listen")).id);
        user.wire.notify(ACKNOWLEDGED, { notifications, ...tag });

        const prompts = await user.fetches("Nothing is cached yet", "prompts/list");
        const other = await user.fetches("Nothing is cached yet", READ, untouched);
        for (const [change, params, ...methods] of [
          [changed("tools"), undefined, "tools/list"],
          [changed("resources"), undefined, "resources/list", "resources/templates/list"],
          [UPDATED, edited, READ],
        ] as const) {
          for (const method of methods) await user.fetches("Nothing is cached yet", method, params);
          user.wire.notify(change, { ...params, ...tag });
          await t.settle();
          for (const method of methods)
            await user.fetches(`The server sent ${change}`, method, params);
        }
        await user.recalls(prompts, "No news was about prompts", "prompts/list");
        await user.recalls(other, "No news was about this resource", READ, untouched);
      }

      t.note("a legacy server's news has no params at all");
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
    points: 3,
    about: "B5",
    rule: modern(
      "basic/patterns/subscriptions#receiving-notifications",
      "On stdio, a client matches news to its subscription by subscriptionId.",
    ),
    hints: {
      nudge: "Every subscription hears every notification on the link, acknowledgements included.",
      outline:
        "Return unless `metaOf(news.params)[Meta.subscriptionId] === id`. Then look at the method.",
    },
    async run(t) {
      const { client, wire } = await (await newHost(t)).modernClient();
      async function open() {
        const uri = someUri(t);
        const heard: Json[] = [];
        const filter = { toolsListChanged: true, resourceSubscriptions: [uri] };
        const opened = client.follow(filter, (change) => void heard.push(change));
        const request = await wire.expect("subscriptions/listen");
        return { uri, heard, opened, tag: tagged(request.id) };
      }
      const both = [await open(), await open()].reverse();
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
          "The list of news that it passed on",
        );
      }
    },
  },
];
