import {
  anyList,
  anyString,
  brief,
  type Check,
  exactly,
  inAnyOrder,
  itemsOf,
  type Json,
  type JsonObject,
  legacy,
  listOf,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { newLink, newServer } from "./fixtures.ts";

const PAGE = "server/utilities/pagination";

const TOOLS = { kind: "tools", method: "tools/list", field: "tools", key: "name" } as const;
const PROMPTS = { kind: "prompts", method: "prompts/list", field: "prompts", key: "name" } as const;
const RESOURCES = {
  kind: "resources",
  method: "resources/list",
  field: "resources",
  key: "uri",
} as const;
const TEMPLATES = {
  kind: "templates",
  method: "resources/templates/list",
  field: "resourceTemplates",
  key: "uriTemplate",
} as const;
const LISTS = [TOOLS, PROMPTS, RESOURCES, TEMPLATES];
type List = (typeof LISTS)[number];

/** Resources and templates share one name, since only their URIs need to differ. */
function items(t: Tester, list: List, count: number) {
  return Array.from({ length: count }, () => ({
    name: "note",
    [list.key]: list.key === "name" ? t.random.name() : `notes://${t.random.name()}`,
    ...(list === TOOLS && { inputSchema: { type: "object" } }),
  }));
}

/** Every page from this cursor on. */
async function walk(t: Tester, wire: Wire, list: List, from?: string): Promise<JsonObject[]> {
  const pages: JsonObject[] = [];
  let cursor: unknown = from;
  do {
    t.assert(pages.length < 20, `${list.method} does not end: each page has a nextCursor.`);
    const page = await wire.result(list.method, cursor === undefined ? undefined : { cursor });
    cursor = page.nextCursor;
    const isValid = cursor === undefined || typeof cursor === "string";
    t.assert(isValid, "nextCursor should be a string, or left out.", page);
    pages.push(page);
  } while (cursor !== undefined);
  return pages;
}

function itemsOn(t: Tester, page: JsonObject, { field, method }: List): Json[] {
  t.match(page, { [field]: anyList }, `This page of ${method}`);
  return itemsOf(page[field]);
}

async function firstPage(t: Tester, wire: Wire, list: List) {
  const page = await wire.result(list.method);
  const { nextCursor } = page;
  if (typeof nextCursor === "string") return { page, nextCursor };
  return t.fail("More items follow, so this page needs a nextCursor.", page);
}

export const pages: Check[] = [
  {
    id: "pages",
    title: "Each of the four lists comes in pages, with every item once",
    category: "primitives",
    points: 3,
    about: "1",
    rule: legacy(
      `${PAGE}#response-format`,
      "A page has a nextCursor if more results exist. In this lab, all pages but the last are full.",
    ),
    hints: {
      nudge: "What does your last page say when the list is an exact multiple of the page size?",
      outline:
        "Sort by key, keep the items after the cursor's key, and slice off `pageSize`. If any are left over, encode the key of the last one that you send.",
    },
    async run(t) {
      const pageSize = t.random.int(2, 4);
      const extraFields = { _meta: { trace: t.random.name() } };
      const server = await newServer(t, { pageSize, extraFields });
      const wire = await server.client();
      const sizes = [
        [TOOLS, [pageSize, pageSize, 1]],
        [PROMPTS, [pageSize, pageSize]],
        [RESOURCES, [pageSize, pageSize, pageSize - 1]],
        [TEMPLATES, [pageSize, 1]],
      ] as const;
      for (const [list, wanted] of sizes) {
        await wire.gives(list.method, undefined, { [list.field]: [], nextCursor: undefined });
        const all = wanted.flatMap((size) => items(t, list, size));
        await server.remote.add(list.kind, all);
        const got = await walk(t, wire, list);
        const parts = got.map((page) => itemsOn(t, page, list));
        const lengths = parts.map((part) => part.length);
        t.match(lengths, wanted, `The size of each page of ${list.method}`);
        t.match(parts.flat(), inAnyOrder(all), "The list, put together");
        for (const page of got) t.match(page, extraFields, "The rest of the result");
      }
    },
  },
  {
    id: "bad-cursor",
    title: "A cursor that the list never issued gets -32602",
    category: "error-codes",
    points: 2,
    about: "1",
    rule: legacy(
      `${PAGE}#error-handling`,
      "An invalid cursor is error -32602. This lab requires it.",
    ),
    hints: {
      nudge: "`decodeCursor` gives undefined both for no cursor and for a bad one.",
      outline:
        "If `cursor !== undefined` and it does not decode, throw an RpcError, however short the list.",
    },
    async run(t) {
      const server = await newServer(t, { pageSize: 2 });
      await server.remote.add("tools", items(t, TOOLS, 5));
      await server.remote.add("prompts", items(t, PROMPTS, 1));
      const wire = await server.client();
      const { nextCursor } = await firstPage(t, wire, TOOLS);
      await wire.result(TOOLS.method, { cursor: nextCursor });
      for (const cursor of [t.random.text(), t.random.int(1, 3), ""]) {
        await wire.error(TOOLS.method, { cursor }, -32602);
      }
      t.note("A cursor of tools/list means nothing in another list");
      await wire.error(PROMPTS.method, { cursor: nextCursor }, -32602);
    },
  },
  {
    id: "stable-cursor",
    title: "A cursor survives changes to the list, and a change of server",
    category: "primitives",
    points: 2,
    about: "1",
    rule: legacy(
      `${PAGE}#implementation-guidelines`,
      "Cursors are stable. This lab requires it, and that the server remembers nothing.",
    ),
    hints: {
      nudge: "The item that the cursor names may be gone by the time the cursor comes back.",
      outline:
        "Do not look the key up. Keep the items whose key is greater, comparing as you sorted.",
    },
    async run(t) {
      const all = items(t, TOOLS, 8);
      // Capitals sort differently under `<` and under `localeCompare`.
      for (const item of all.slice(4)) item.name = item.name.toUpperCase();
      const server = await newServer(t, { pageSize: 3 });
      await server.remote.add("tools", all);
      const wire = await server.client();
      const first = await firstPage(t, wire, TOOLS);
      const { tools: seen } = t.match(
        first.page,
        { tools: listOf({ name: anyString }) },
        "The first page",
      );
      const rest = all.filter(({ name }) => !seen.some((tool) => tool.name === name));

      async function goesOn(on: Wire, what: string): Promise<void> {
        const got = await walk(t, on, TOOLS, first.nextCursor);
        const tools = got.flatMap((page) => itemsOn(t, page, TOOLS));
        t.match(tools, inAnyOrder(rest), what);
      }
      for (const { name } of seen.slice(1)) {
        t.note(`tools.remove(${name})`);
        await server.remote.remove("tools", name);
      }
      await goesOn(wire, "The rest of the list, after two tools of the first page were removed,");

      const second = await newServer(t, { pageSize: 3 });
      await second.remote.add("tools", t.random.shuffle(all));
      t.note("A second server has the same tools, added in another order");
      await goesOn(await second.client(), "The rest of the list, from the second server,");
    },
  },
  {
    id: "all-pages",
    title: "The client follows the cursors to the end of each list",
    category: "primitives",
    points: 3,
    about: "2",
    rule: legacy(
      `${PAGE}#implementation-guidelines`,
      "Cursors are opaque, and only a missing nextCursor ends a list.",
    ),
    hints: {
      nudge: 'Neither an empty page nor the cursor "" is the end.',
      outline:
        "Loop: request with `{ ...params, cursor }` and `options`, collect the items, and stop when `nextCursor` is no string.",
    },
    async run(t) {
      const { wire, start } = await newLink(t, { maxPages: 50 });
      for (const list of LISTS) {
        const _meta = { trace: t.random.name() };
        const cursors = [undefined, ...t.random.shuffle(["", ` ${t.random.text()}/+=`, "0"])];
        const parts = [2, 0, 3, 1].map((count) => items(t, list, count));
        const call = await start(list.method, { _meta });
        for (const [index, part] of parts.entries()) {
          const request = await wire.next(
            { method: list.method },
            `a request for page ${index + 1} of ${list.method}`,
          );
          t.match(
            request.params,
            { _meta, cursor: cursors[index] },
            `The request for page ${index + 1}`,
          );
          wire.reply(request, { [list.field]: part, nextCursor: cursors[index + 1] });
        }
        const whole = await t.until(call.result(), "the whole list");
        t.match(
          whole,
          { [list.field]: exactly(parts.flat()), nextCursor: undefined },
          "What the caller got",
        );
      }
    },
  },
  {
    id: "broken-list",
    title: "A list that fails or never ends is an error, not a short list",
    category: "primitives",
    points: 1,
    about: "2",
    rule: brief("The client throws rather than request more than `maxPages`, and hides no error."),
    hints: {
      nudge: "A caller cannot tell half a list from a whole one.",
      outline:
        "Count the pages, and throw once `maxPages` have come and the last has a cursor, or if a page has no array. Catch nothing.",
    },
    async run(t) {
      const maxPages = t.random.int(3, 6);
      const { wire, start } = await newLink(t, { maxPages });
      const page = () => ({ tools: items(t, TOOLS, 1), nextCursor: t.random.name() });
      t.note(`maxPages is ${maxPages}`);

      const fits = await start("tools/list");
      for (let n = 1; n < maxPages; n++) wire.reply(await wire.expect("tools/list"), page());
      wire.reply(await wire.expect("tools/list"), { tools: [] });
      await t.until(fits.result(), `a list of exactly ${maxPages} pages`);

      const withNull = await start("tools/list");
      wire.reply(await wire.expect("tools/list"), { tools: [], nextCursor: null });
      await t.until(withNull.result(), "the list to end at a nextCursor of null");

      const fails = await start("tools/list");
      wire.reply(await wire.expect("tools/list"), page());
      wire.refuse(await wire.expect("tools/list"), -32603, t.random.text());
      await t.rejection(fails.result(), "A list whose second page is an error");

      const withoutTools = await start("tools/list");
      wire.reply(await wire.expect("tools/list"), page());
      wire.reply(await wire.expect("tools/list"), {});
      await t.rejection(withoutTools.result(), "A list whose second page has no `tools`");

      const endless = await start("tools/list");
      for (let n = 0; n < maxPages; n++) wire.reply(await wire.expect("tools/list"), page());
      await t.rejection(endless.result(), `A list that goes on after ${maxPages} pages`);
    },
  },
];
