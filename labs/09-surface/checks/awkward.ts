import {
  brief,
  checkGroup,
  inAnyOrder,
  type JsonObject,
  LIST_NAMES,
  LISTS,
  type ListName,
  nearMisses,
  openAfterDiscover,
  Refusal,
  show,
  someTool,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { ALL_CLAIMED, mapperOf, noSuchMethod } from "./fixtures.ts";
import {
  expectDraft,
  expectNoTicket,
  expectTicket,
  openHelpdesk,
  PART_TWO,
  ticketUri,
} from "./helpdesk-client.ts";

/** An item of this list, which a request would name by `id`. */
function itemOf(t: Tester, list: ListName, id: string) {
  return { ...someTool(t), [LISTS[list].id]: id };
}

async function tryLists(t: Tester): Promise<void> {
  const on: Record<string, (params: JsonObject) => unknown> = {};
  const { server, mapper } = await mapperOf(t, { speaks: "both", capabilities: ALL_CLAIMED, on });
  const cursors: unknown[] = [undefined, "", "0", " a%20b "];

  for (const list of LIST_NAMES) {
    /** A page is a list of ids, or else the answer itself. */
    const serve = (...pages: (string[] | object)[]) => {
      on[LISTS[list].method] = ({ cursor }) => {
        const at = cursors.indexOf(cursor);
        const page = pages[at] ?? new Refusal(-32602, "Invalid cursor");
        if (!Array.isArray(page)) return page;
        const nextCursor = at + 1 < pages.length ? cursors[at + 1] : undefined;
        return { [list]: page.map((id) => itemOf(t, list, id)), nextCursor };
      };
    };
    const gives = async (wanted: unknown) =>
      t.match(await mapper.wholeList(list), wanted, `The whole list of ${list}`);
    const fails = () => t.rejection(mapper.wholeList(list), `wholeList of ${list}`);
    const id = (name: string) => (list.startsWith("resource") ? `notes://${name}` : name);

    t.about = "2";
    serve([id("a")], [id("b")], [id("c")]);
    t.match(await mapper.pageOf(list), { items: [id("a")] }, `The page of ${list}`);
    await t.awkward('the cursor ""', async () => {
      t.match(await mapper.pageOf(list), { nextCursor: "" }, `The first page of ${list}`);
      t.match(await mapper.pageOf(list, ""), { items: [id("b")] }, `The second page of ${list}`);
    });
    const odd = list.startsWith("resource")
      ? ["HTTPS://Notes.invalid/a/../B", "notes://a%20b/", "notes://a/{+path}{?q}"]
      : ["Get-All.v2", "constructor", "__proto__", "0"];
    serve(odd);
    await t.awkward(`the items ${show(odd)}`, () => gives(odd));

    t.about = "3";
    const pages = [[], ["z", "a"], [], ["a", "m"]].map((page) => page.map(id));
    serve(...pages);
    await t.awkward("empty pages, and an item that is listed twice", () => gives(pages.flat()));
    await t.awkward("two calls at once", () =>
      Promise.all([pages.flat(), pages.flat()].map(gives)),
    );
    serve([], noSuchMethod());
    await t.awkward('-32601 after an empty first page with the cursor ""', fails);
    serve(new Refusal(-32601, "Unbekannt"));
    await t.awkward("-32601 in other words", () => gives(null));
    serve({ [list]: "none" });
    await t.awkward("an answer that the SDK refuses as malformed", fails);
  }
  await t.awkward("a connection that has ended", async () => {
    await server.crash();
    await t.rejection(mapper.wholeList("tools"), "wholeList of tools");
  });
}

async function tryMaps(t: Tester): Promise<void> {
  const first = await mapperOf(t, { speaks: "both", capabilities: ALL_CLAIMED });
  t.match(
    await first.mapper.claimsOf(),
    inAnyOrder(Object.keys(ALL_CLAIMED)),
    "What claimsOf returned",
  );

  const capabilities = {
    experimental: { tools: {}, "example.com/x": { deep: true } },
    extensions: { "example.com/y": { deep: true } },
    logging: { tools: true, resources: true, prompts: true, text: "true", one: 1, list: [true] },
  };
  const flags = Object.keys(ALL_CLAIMED).map((feature) => `logging.${feature}`);
  const claims = inAnyOrder([...Object.keys(capabilities), ...flags]);
  const second = await mapperOf(t, { speaks: "both", name: "another server", capabilities });
  t.about = "1";
  await t.awkward(`the capabilities ${show(capabilities, 300)}`, async () => {
    t.match(await second.mapper.claimsOf(), claims, "What claimsOf returned");
    t.match(await second.mapper.claimsOf(), claims, "What claimsOf returned the second time");
    t.about = "5";
    const absent = { standing: "absent" };
    const features = { tools: absent, resources: absent, prompts: absent };
    t.match(await second.mapper.describeSurface(), { claims, features }, "The map");
  });

  // The same clients map again and again, so a map that is remembered shows too.
  const kinds = [null, [], ["notes://a"]];
  for (const [resources, resourceTemplates] of kinds.flatMap((a) => kinds.map((b) => [a, b]))) {
    const answer = (list: ListName, ids?: string[] | null) => () =>
      ids ? { [list]: ids.map((id) => itemOf(t, list, id)) } : noSuchMethod();
    const on = {
      "resources/list": answer("resources", resources),
      "resources/templates/list": answer("resourceTemplates", resourceTemplates),
    };
    const count = (resources?.length ?? 0) + (resourceTemplates?.length ?? 0);
    const without = resources || resourceTemplates ? "empty" : "broken";
    const has = { resources, resourceTemplates };
    await t.awkward(`a server whose lists are now ${show(has)}`, async () => {
      for (const [{ server, mapper }, standing] of [
        [first, count > 0 ? "backed" : without],
        [second, count > 0 ? "undeclared" : "absent"],
      ] as const) {
        server.script.on = on;
        const features = { resources: { standing, count } };
        t.match(await mapper.describeSurface(), { has, features }, "The map");
      }
    });
  }
}

const ODD_IDS = ["T 7/8", "a+b,c", "a%20b", "T-10", "é#1?", "0", "constructor"];

async function tryTickets(t: Tester): Promise<void> {
  const open = (wire: Wire) => openAfterDiscover(t, wire);
  const { server, placed, more } = await openHelpdesk(t, open, ["T-1", ...ODD_IDS]);
  placed("ticket");
  placed("draft_reply");
  for (const ticket of more) {
    await t.awkward(`the id ${show(ticket.id)}`, async () => {
      await expectTicket(t, server, ticket);
      await expectDraft(t, server, ticket);
    });
  }
  const misses = nearMisses("T-1").filter(({ value }) => !ODD_IDS.includes(value));
  await t.eachAwkward([...misses, { what: 'the id "t-1"', value: "t-1" }], async (id) => {
    await expectNoTicket(t, server, ticketUri(id));
    await server.wire.error("prompts/get", { name: "draft_reply", arguments: { id } });
    await server.mustGiveToolError("close_ticket", { id }, "There is no such ticket");
  });
  await t.awkward("a malformed % escape", () =>
    expectNoTicket(t, server, "helpdesk://ticket/100%"),
  );
}

export const awkward = checkGroup({ category: "primitives", points: 1, awkward: true }, [
  {
    id: "awkward-lists",
    title: "Each of the four lists is recorded as it came, whatever its pages",
    about: "3",
    rule: brief("Join all the pages in order. Only -32601 for the first page gives null."),
    nudge: 'Does your code treat the cursor "" or an empty page as the end of the list?',
    outline: "Pass cursors and items on unchanged, and count the pages to know the first.",
    run: tryLists,
  },
  {
    id: "awkward-maps",
    title: "Unusual claims, and every mix of resources and templates, are mapped",
    about: "5",
    rule: brief(
      "A flag is claimed only if it is true. Resources have no such method only if both lists are null.",
    ),
    nudge:
      "Do you accept any truthy value as `true`? Do you match only part of a claim, or reuse an earlier map?",
    outline:
      "Compare with `=== true` and `claims.includes(feature)`, and fetch the lists at each call.",
    run: tryMaps,
  },
  {
    id: "awkward-tickets",
    title: "A ticket is found by any id, and only by its own",
    about: "helpdesk.ts createHelpdesk",
    task: PART_TWO,
    rule: brief("An id arrives percent-encoded, and an unknown one is a ResourceNotFoundError."),
    nudge: "The tool took any id. What does the template get for an id with a space?",
    outline:
      "Look up `querystring.unescape(String(id))`, as in lab 06, and change nothing else in it.",
    run: tryTickets,
  },
]);
