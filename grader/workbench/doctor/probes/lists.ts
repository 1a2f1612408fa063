// Compares what a server claims with what it lists.

import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, show } from "../../../engine/wire/json.ts";
import { ACKNOWLEDGED } from "../../../engine/wire/subscriptions.ts";
import type { Standing } from "../diagnosis.ts";
import { outcome, type Reply, STRAGGLER_MS } from "../link.ts";
import { within } from "../waiting.ts";
import { judgeItems } from "./items.ts";
import { MADE_UP, type Probe, type Visit } from "./probe.ts";

const MAX_PAGES = 200;

const LISTS = [
  { key: "tools", method: "tools/list", feature: "tools" },
  { key: "resources", method: "resources/list", feature: "resources" },
  { key: "resourceTemplates", method: "resources/templates/list", feature: "resources" },
  { key: "prompts", method: "prompts/list", feature: "prompts" },
];
type List = (typeof LISTS)[number];

export function claimsOf(capabilities: Json): string[] {
  return Object.entries(isObject(capabilities) ? capabilities : {}).flatMap(([name, settings]) => {
    const set = Object.keys(isObject(settings) ? settings : {}).filter((key) => settings[key]);
    return settings ? [name, ...set.map((key) => `${name}.${key}`)] : [];
  });
}

export const listing: Probe = {
  sends: "a list request",
  async run(v) {
    for (const list of LISTS) await examineList(v, list);
    for (const { method } of LISTS.filter(({ key }) => v.items[key]?.length)) {
      const reply = await v.link.ask(method, { cursor: `${MADE_UP}!` });
      await v.expectError("bad-cursor-accepted", -32602, "A made-up cursor", reply);
    }
  },
};

async function examineList(v: Visit, list: List): Promise<void> {
  const { key, method, feature } = list;
  const claimed = Boolean(v.capabilities[feature]);
  const first = claimed
    ? await firstPage(v, list)
    : await v.link.ask(method, {}, { trivial: true });
  const items = first.result ? await allPages(v, list, first) : [];
  if (first.result) v.items[key] = items;

  let standing: Standing = items.length > 0 ? "backed" : "empty";
  if (!first.result) standing = "broken";
  // To claim resources is not to claim templates.
  if (key === "resourceTemplates" && items.length === 0) standing = "absent";
  if (!claimed) standing = items.length > 0 ? "undeclared" : "absent";
  const names = items.map((item) => String(item.name ?? item.uri));
  v.surface.lists[key] = { claimed, standing, names };

  if (standing === "undeclared") {
    const message = `${method} has items, but the capabilities lack "${feature}". Careful clients will never ask.`;
    v.report("capability-not-declared", message, {
      exchange: [...v.greeting.exchange.slice(-1), ...first.exchange],
    });
  } else if (standing === "broken" && (await v.answered(first))) {
    v.report(
      "declared-not-served",
      `"${feature}" is declared, but ${method} got ${outcome(first)}.`,
      first,
    );
  }
  await judgeItems(v, key, items, first);
}

/** If a declared list fails, this tries the two slips that most often lie behind that. */
async function firstPage(v: Visit, { key, method }: List): Promise<Reply> {
  const { link } = v;
  const bare = await link.ask(method);
  if (bare.result || v.era === "modern" || key === "resourceTemplates") return bare;
  if (!bare.response) await link.catchUp();

  const withParams = await link.ask(method, {}, { trivial: !bare.response });
  if (withParams.result) {
    v.report("optional-params-required", `${method} works only if it has params.`, bare);
    return withParams;
  }
  await link.notify("initialized");
  const afterwards = await link.ask(method, {}, { trivial: !bare.response });
  if (!afterwards.result) return bare;
  const message =
    'Requests are served only after a notification named "initialized". Its name is "notifications/initialized".';
  v.report("initialized-wrong-name", message, bare);
  return afterwards;
}

async function allPages(v: Visit, { key, method }: List, first: Reply): Promise<Json[]> {
  const items: Json[] = [];
  const cursors = new Set<string>();
  for (let page = first; ; ) {
    const { [key]: listed, nextCursor: cursor, cacheScope } = page.result;
    if (Array.isArray(listed)) for (const item of listed) if (isObject(item)) items.push(item);
    if (v.era === "modern" && cacheScope !== first.result.cacheScope) {
      v.report("cache-scope", `The pages of ${method} differ in their cacheScope.`, page);
    }
    if (typeof cursor !== "string") return items;
    if (cursors.has(cursor)) {
      v.report(
        "endless-pages",
        `${method} gives the cursor ${show(cursor)} again, so the list never ends.`,
        page,
      );
      return items;
    }
    if (cursors.add(cursor).size === MAX_PAGES) {
      v.report("endless-pages", `${method} has not ended after ${MAX_PAGES} pages.`, page);
      return items;
    }
    page = await v.link.ask(method, { cursor });
    if (!page.result) {
      v.report(
        "endless-pages",
        `${method} with the server's own cursor got ${outcome(page)}.`,
        page,
      );
      return items;
    }
  }
}

/** Subscribes to what is declared. The wire rules judge all that comes of it. */
export const listen: Probe = {
  sends: "subscriptions/listen",
  only: ["modern"],
  async run(v) {
    const { link } = v;
    const announced = ["tools", "resources", "prompts"].filter(
      (it) => v.capabilities[it]?.listChanged,
    );
    if (announced.length === 0) return;
    const notifications = Object.fromEntries(announced.map((it) => [`${it}ListChanged`, true]));
    const [id, start] = [link.freshId(), link.chart.position];
    const { text, headers } = link.compose("subscriptions/listen", { notifications }, id);
    const outcomes = [
      link.wire.expect(ACKNOWLEDGED),
      link.wire.responseTo(id, "subscriptions/listen"),
    ];
    const first = link.guard(Promise.race(outcomes));
    const stream = await link.guard(link.post(text, headers));
    const message = await within(link.timeout, first);
    const exchange = link.chart.since(start);
    if (message?.error) {
      v.report(
        "declared-not-served",
        "listChanged is declared, but subscriptions/listen is refused.",
        { exchange },
      );
    } else if (!message?.method) {
      v.report("subscription-order", "subscriptions/listen was not acknowledged.", { exchange });
    } else {
      v.isListening = true;
      v.stopListening = () =>
        stream ? stream.hangUp() : link.notify("notifications/cancelled", { requestId: id });
    }
  },
};

/** Lists again. A change that has happened meanwhile should have been announced. */
export const changes: Probe = {
  sends: "a second list request",
  async run(v) {
    for (const list of LISTS) {
      const { key, method, feature } = list;
      const before = v.items[key]?.map(({ name }) => name);
      const reply = before && (await v.link.ask(method, {}));
      if (!before || !reply?.result) continue;
      const after = (await allPages(v, list, reply)).map(({ name }) => name);
      if (isDeepStrictEqual(before.toSorted(), after.toSorted())) {
        const isShuffled =
          key === "tools" && v.era === "modern" && !isDeepStrictEqual(before, after);
        if (isShuffled) v.report("list-order", "The same tools came in another order.", reply);
      } else if (
        v.capabilities[feature]?.listChanged &&
        (v.isListening || (v.link.stdio && v.era === "legacy"))
      ) {
        const notice = `notifications/${feature}/list_changed`;
        const isAnnounced =
          v.link.wire.all({ method: notice }).length > 0 ||
          (await within(STRAGGLER_MS, v.link.wire.expect(notice)));
        if (!isAnnounced)
          v.report(
            "list-changed-never-sent",
            `${method} has changed, but no ${notice} came.`,
            reply,
          );
      }
    }
    await v.stopListening?.();
  },
};
