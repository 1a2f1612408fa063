import {
  anyString,
  checkGroup,
  inAnyOrder,
  legacy,
  listOf,
  type Wire,
} from "../../../grader/author.ts";
import { newServer } from "./fixtures.ts";
import {
  firstPage,
  items,
  itemsOn,
  PAGE,
  PROMPTS,
  RESOURCES,
  TEMPLATES,
  TOOLS,
  walk,
} from "./lists.ts";

export const pages = checkGroup({ category: "primitives", points: 2, about: "1" }, [
  {
    id: "pages",
    title: "Each of the four lists comes in pages, with every item once",
    points: 3,
    rule: legacy(
      `${PAGE}#response-format`,
      "A page has a nextCursor if more results exist. In this lab, all pages but the last are full.",
    ),
    nudge:
      "How can a cursor say where to continue, if items may be added or removed? See cursors.ts.",
    outline:
      "Decode the cursor, and throw InvalidParams if there is one and it does not decode. Do not count positions: sort a copy of the items by `item[list.key]`, and keep those whose key is greater than the cursor's. Return `whole` with the first `pageSize` of them. If any are left over, add a `nextCursor` that encodes the key of the last item that you send.",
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
    rule: legacy(
      `${PAGE}#error-handling`,
      "An invalid cursor is error -32602. This lab requires it.",
    ),
    nudge: "`decodeCursor` gives undefined both for no cursor and for a bad one.",
    outline:
      "If `cursor !== undefined` and it does not decode, throw an RpcError, however short the list.",
    async run(t) {
      const server = await newServer(t, { pageSize: 2 });
      await server.remote.add("tools", items(t, TOOLS, 5));
      await server.remote.add("prompts", items(t, PROMPTS, 1));
      const wire = await server.client();
      const { nextCursor } = await firstPage(t, wire, TOOLS);
      await wire.result(TOOLS.method, { cursor: nextCursor });
      for (const cursor of [
        t.random.text(),
        t.random.int(1, 3),
        "",
        null,
        0,
        false,
        [nextCursor],
      ]) {
        await wire.error(TOOLS.method, { cursor }, -32602);
      }
      t.note("A cursor of tools/list means nothing in another list");
      await wire.error(PROMPTS.method, { cursor: nextCursor }, -32602);
    },
  },
  {
    id: "stable-cursor",
    title: "A cursor still works after the list changes, and on another server",
    rule: legacy(
      `${PAGE}#implementation-guidelines`,
      "Cursors are stable. This lab requires it, and that the server remembers nothing.",
    ),
    nudge: "The item that the cursor names may be gone by the time the cursor comes back.",
    outline:
      "Do not look the key up. Keep the items whose key is greater, comparing as you sorted.",
    async run(t) {
      const all = items(t, TOOLS, 8);
      // Capitals sort differently under `<` and under `localeCompare`.
      for (const [index, item] of all.entries()) item.name = `${"aBcDeFgH"[index]}${item.name}`;
      const server = await newServer(t, { pageSize: 3 });
      await server.remote.add("tools", t.random.shuffle(all));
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

      const added = items(t, TOOLS, 4).map((tool, index) => ({
        ...tool,
        name: `${"0Aaz"[index]}_${tool.name}`,
      }));
      t.note(`tools.add for ${added.map(({ name }) => name).join(", ")}`);
      await server.remote.add("tools", added);
      const later = (await walk(t, wire, TOOLS, first.nextCursor)).flatMap((page) =>
        itemsOn(t, page, TOOLS),
      );
      const old = later.filter((tool) => !added.some(({ name }) => name === tool?.name));
      t.match(old, inAnyOrder(rest), "The rest of the list, apart from the new tools,");

      for (const { name } of added) await server.remote.remove("tools", name);
      while (rest.length > 0) {
        const name = rest.pop()?.name ?? "";
        t.note(`tools.remove(${name})`);
        await server.remote.remove("tools", name);
        if (rest.length <= 1)
          await goesOn(wire, `The rest of the list, with ${rest.length} left of it,`);
      }
    },
  },
]);
