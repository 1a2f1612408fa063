// Compares what a server claims with what it lists.

import { isObject, itemsOf, type JsonObject, show } from "../../../engine/wire/json.ts";
import { outcome, type Reply } from "../../connect/connection.ts";
import { adviceRule, errorRule, warningRule } from "../../findings.ts";
import { LIST_NAMES, LISTS, type ListName } from "../../lists.ts";
import {
  capabilityNotDeclared,
  declaredNotServed,
  expectError,
  expectResponse,
  optionalParamsRequired,
} from "../expect.ts";
import { MADE_UP, type Probe, type Probing, probe, type Server } from "../probe.ts";
import type { Standing } from "../result.ts";
import { spell } from "../values.ts";
import { judgeItems } from "./items.ts";

const MAX_PAGES = 200;

const initializedWrongName = errorRule("initialized-wrong-name", "server", {
  says: "notifications/initialized ends the handshake.",
  link: "2025-11-25/basic/lifecycle#initialization",
});
const endlessPages = warningRule("endless-pages", "long-calls", {
  says: "A cursor leads on to the next page, and the last page has none.",
  link: "2025-11-25/server/utilities/pagination#implementation-guidelines",
});
const cacheScopeDiffers = errorRule("cache-scope", "stateless", {
  says: "All pages of a list have one cacheScope.",
  link: "2026-07-28/server/utilities/caching#interaction-with-pagination",
});
const badCursorAccepted = warningRule("bad-cursor-accepted", "long-calls", {
  says: "An invalid cursor gets -32602.",
  link: "2025-11-25/server/utilities/pagination#error-handling",
});
const noTemplateList = adviceRule("no-template-list", "server", {
  says: "A server with resources also answers resources/templates/list.",
  link: "2025-11-25/server/resources#resource-templates",
});

// Each of these returns the items of its list, or undefined if the list is not served.
export const tools = listProbe("tools");
export const resources = listProbe("resources");
// Templates need not be served, so only another list can show that a server is not ready yet.
export const resourceTemplates = { ...listProbe("resourceTemplates"), after: [resources] };
export const prompts = listProbe("prompts");
export const allLists = { tools, resources, resourceTemplates, prompts };

export const LIST_PROBES = [
  ...Object.values(allLists),
  probe({
    sends: "a list request",
    stage: "use",
    needs: allLists,
    async *run(server) {
      for (const key of LIST_NAMES.filter((each) => server[each]?.length)) {
        const { method } = LISTS[key];
        const reply = await server.ask(method, { cursor: `${MADE_UP}!` });
        yield* expectError(badCursorAccepted, -32602, "A made-up cursor", reply);
      }
    },
  }),
];

function listProbe(key: ListName): Probe<JsonObject[] | undefined> {
  const { method, feature } = LISTS[key];
  return {
    sends: "a list request",
    stage: "list",
    async *run(server) {
      const claimed = Boolean(server.capabilities[feature]);
      const first = claimed
        ? yield* firstPage(server, key)
        : await server.ask(method, {}, { trivial: true });
      const items = first.result && (yield* allPages(key, first));
      const standing = standingOf(key, claimed, items);
      const names = (items ?? []).map((item) => spell(item.name ?? item.uri));
      yield { list: key, summary: { claimed, standing, names } };

      if (standing === "undeclared") {
        const message = `${method} has items, but the capabilities lack "${feature}". Careful clients will never ask.`;
        const exchange = [...server.greeting.exchange.slice(-1), ...first.exchange];
        yield capabilityNotDeclared(message, { exchange });
      } else if (standing === "broken" && (yield* expectResponse(first))) {
        const message = `"${feature}" is declared, but ${method} got ${outcome(first)}.`;
        yield declaredNotServed(message, first);
      }
      if (key === "resourceTemplates" && claimed && first.error?.code === -32601) {
        const message = `Some hosts ask for ${method} whenever "resources" is declared, and show an error. Answer with an empty list.`;
        yield noTemplateList(message, first);
      }
      yield* judgeItems(items ?? [], first);
      return items;
    },
  };
}

function standingOf(key: ListName, claimed: boolean, items?: JsonObject[]): Standing {
  if (items?.length) return claimed ? "backed" : "undeclared";
  // To claim resources is not to claim templates.
  if (!claimed || key === "resourceTemplates") return "absent";
  return items ? "empty" : "broken";
}

/** If a declared list fails, this tries the two slips that most often lie behind that. */
async function* firstPage({ connection, ask, era }: Server, key: ListName): Probing<Reply> {
  const { method } = LISTS[key];
  const bare = await ask(method);
  if (bare.result || era === "modern" || key === "resourceTemplates") return bare;
  if (!bare.response) await connection.catchUp();

  const withParams = await ask(method, {}, { trivial: !bare.response });
  if (withParams.result) {
    yield optionalParamsRequired(`${method} works only if it has params.`, bare);
    return withParams;
  }
  await connection.notify("initialized");
  const afterwards = await ask(method, {}, { trivial: !bare.response });
  if (!afterwards.result) return bare;
  const message =
    'Requests are served only after a notification named "initialized". Its name is "notifications/initialized".';
  yield initializedWrongName(message, bare);
  return afterwards;
}

export async function* allPages(key: ListName, first: Reply): Probing<JsonObject[]> {
  const { method } = LISTS[key];
  const { ask, era } = first.connection;
  const pages: JsonObject[][] = [];
  const cursors = new Set<string>();
  let page = first;
  let problem: string | undefined;
  while (page.result && !problem) {
    const { [key]: items, nextCursor: cursor, cacheScope } = page.result;
    pages.push(itemsOf(items).filter(isObject));
    if (era === "modern" && cacheScope !== first.result?.cacheScope) {
      yield cacheScopeDiffers(`The pages of ${method} differ in their cacheScope.`, page);
    }
    if (typeof cursor !== "string") return pages.flat();
    if (cursors.has(cursor))
      problem = `gives the cursor ${show(cursor)} again, so the list never ends`;
    else if (cursors.add(cursor).size === MAX_PAGES)
      problem = `has not ended after ${MAX_PAGES} pages`;
    else page = await ask(method, { cursor });
  }
  problem ??= `with the server's own cursor got ${outcome(page)}`;
  yield endlessPages(`${method} ${problem}.`, page);
  return pages.flat();
}
