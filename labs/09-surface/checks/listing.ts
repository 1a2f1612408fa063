import {
  ALL_FEATURES,
  anyText,
  brief,
  type Check,
  checkGroup,
  inAnyOrder,
  inBothEras,
  LIST_NAMES,
  LISTS,
  legacy,
  modern,
  oneOf,
  Refusal,
  show,
  someTool,
} from "../../../grader/author.ts";
import { ALL_CLAIMED, mapperOf, noSuchMethod, stock } from "./fixtures.ts";

const MAX_PAGES = 100;

const MIXED = {
  tools: {},
  prompts: { listChanged: false },
  resources: { listChanged: false, subscribe: true },
  logging: {},
  completions: {},
};

export const claims: Check[] = [
  {
    id: "claims",
    title: "The claims are the capabilities, and their flags that are true",
    category: "lifecycle",
    points: 2,
    about: "1",
    rule: legacy(
      "basic/lifecycle#capability-negotiation",
      "A capability is claimed by the presence of its key. Flags inside it promise more.",
    ),
    nudge: "Is `{}` a claim? Is `listChanged: false`?",
    outline:
      "Go through `Object.entries(client.getServerCapabilities() ?? {})`. Give each key, and " +
      "`key.flag` for each of its flags whose value is `=== true`.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { server, mapper } = await mapperOf(t, { speaks, capabilities: MIXED });
        server.wire.never(
          { method: oneOf("ping", ...LIST_NAMES.map((list) => LISTS[list].method)) },
          "claimsOf sends nothing.",
        );
        t.note(`claimsOf, for the capabilities ${show(MIXED, 200)}`);
        const expected = [
          "tools",
          "prompts",
          "resources",
          "resources.subscribe",
          "logging",
          "completions",
        ];
        t.match(await mapper.claimsOf(), inAnyOrder(expected), "What claimsOf returned");

        const capabilities = ALL_FEATURES;
        const flags = [
          "tools.listChanged",
          "prompts.listChanged",
          "resources.listChanged",
          "resources.subscribe",
        ];
        const generous = await mapperOf(t, { speaks, capabilities });
        const all = inAnyOrder([...Object.keys(capabilities), ...flags]);
        t.match(await generous.mapper.claimsOf(), all, "claimsOf, when every flag is true,");

        const modest = await mapperOf(t, { speaks, capabilities: {}, ...stock(t).lists });
        t.match(await modest.mapper.claimsOf(), [], "claimsOf, for a server that claims nothing,");
      }),
  },
];

export const lists = checkGroup({ category: "primitives", points: 3, about: "3" }, [
  {
    id: "identifiers",
    title: "Each item is recorded as what a request for it needs",
    about: "2",
    rule: brief("Record a tool's name, a resource's uri, a uriTemplate, and a prompt's name."),
    nudge: "A title is for people. What would you put into tools/call or resources/read?",
    outline:
      "Switch on `list`. Call `client.request({ method, params: { cursor } })` with " +
      "tools/list, resources/list, resources/templates/list or prompts/list. Map each item to " +
      "its `name`, `uri` or `uriTemplate`, and pass `nextCursor` on.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { lists, has } = stock(t);
        const { mapper } = await mapperOf(t, { speaks, ...lists });
        for (const list of LIST_NAMES) {
          t.match(
            await mapper.pageOf(list),
            { items: has[list], nextCursor: undefined },
            `The page of ${list}`,
          );
        }
      }),
  },
  {
    id: "unclaimed-page",
    title: "pageOf fetches just the page asked for, also of a list that was not claimed",
    points: 2,
    about: "2",
    rule: brief("This lab asks for every list, whatever the server declared."),
    nudge:
      "Did your code send a request? What does the SDK's `listTools` do if tools were not declared?",
    outline:
      "`listTools` and the SDK's other list methods return an empty list without asking, if " +
      "the feature was not declared. Use `client.request({ method, params: { cursor } })`, " +
      "and pass `nextCursor` on.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { lists, has } = stock(t);
        const { server, mapper } = await mapperOf(t, {
          speaks,
          ...lists,
          capabilities: {},
          pageSize: 2,
        });
        for (const list of LIST_NAMES) {
          const first = await mapper.pageOf(list);
          const expected = { items: has[list].slice(0, 2), nextCursor: anyText };
          const what = `The first page of ${list}, which the server did not claim,`;
          const second = await mapper.pageOf(list, t.match(first, expected, what).nextCursor);
          t.match(second, { items: has[list].slice(2, 4) }, `The second page of ${list}`);
          t.match(
            server.asked(LISTS[list].method).length,
            2,
            "The number of requests, for two pages,",
          );
        }
      }),
  },
  {
    id: "all-pages",
    title: "A list is followed until nextCursor is missing",
    rule: modern(
      "server/utilities/pagination#implementation-guidelines",
      'Cursors are opaque. Only a missing nextCursor ends a list, and "" is a cursor.',
    ),
    nudge: 'What does your loop do with an empty page, or with the cursor ""?',
    outline:
      "In a loop, call `pageOf` with the last cursor and collect the items. Stop only when " +
      '`page.nextCursor === undefined`: an empty page and the cursor "" do not end the list.',
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { lists, has } = stock(t);
        const [first, second, ...rest] = lists.tools;
        const [a, b] = [t.random.name(), t.random.name()];
        const pages = new Map<unknown, object>([
          [undefined, { tools: [first], nextCursor: a }],
          [a, { tools: [], nextCursor: b }],
          [b, { tools: [second], nextCursor: "" }],
          ["", { tools: rest }],
        ]);
        const { mapper } = await mapperOf(t, {
          speaks,
          capabilities: ALL_CLAIMED,
          on: { "tools/list": ({ cursor }) => pages.get(cursor) ?? new Refusal(-32602, "Cursor?") },
        });
        t.match(await mapper.wholeList("tools"), has.tools, "The whole list of tools");
      }),
  },
  {
    id: "endless-list",
    title: "A list that never ends is an error",
    points: 1,
    rule: brief("Throw rather than ask for more than MAX_PAGES pages."),
    nudge:
      "If you return the pages that you have so far, how would the caller know that some are missing?",
    outline: "Fetch at most MAX_PAGES pages in a for loop, and throw after the loop.",
    async run(t) {
      let [served, length] = [0, MAX_PAGES];
      const nextPage = () => {
        t.assert(++served <= MAX_PAGES, `Your code asked for more than ${MAX_PAGES} pages.`);
        const tools = served % 2 ? [] : [someTool(t)];
        return { tools, nextCursor: served < length ? `page ${served}` : undefined };
      };
      const script = { capabilities: ALL_CLAIMED, on: { "tools/list": nextPage } };
      const { mapper } = await mapperOf(t, { speaks: "both", ...script });
      const found = await t.transcript.routine(() => mapper.wholeList("tools"));
      t.match(found?.length, length / 2, `The number of tools in a list of ${length} pages`);
      [served, length] = [0, Number.POSITIVE_INFINITY];
      await t.rejection(mapper.wholeList("tools"), "wholeList, on a list without end,");
    },
  },
  {
    id: "no-such-list",
    title: "-32601 means that there is no such list, and no other error does",
    category: "error-codes",
    rule: brief("-32601 for the first page gives null. Any other error is thrown."),
    nudge:
      "Does your code tell apart a missing method, an empty list and a failing server? And the first page from later ones?",
    outline:
      "Catch the error. Return null if it is a `ProtocolError` whose code is " +
      "`ProtocolErrorCode.MethodNotFound`, and this is the first page. Otherwise throw it " +
      "again.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        let code = 0;
        const firstPage = { resources: stock(t).lists.resources, nextCursor: t.random.name() };
        const { mapper } = await mapperOf(t, {
          speaks,
          capabilities: {},
          tools: [],
          on: {
            "resources/templates/list": () =>
              new Refusal(code, "Method not found in the database (-32601)"),
            "resources/list": ({ cursor }) => (cursor ? noSuchMethod() : firstPage),
          },
        });
        t.match(await mapper.wholeList("tools"), [], "wholeList, for an empty list,");
        t.match(await mapper.wholeList("prompts"), null, "wholeList, after -32601,");
        for (code of [-32603, -32602, -32600, -32002]) {
          await t.rejection(mapper.wholeList("resourceTemplates"), `wholeList, after ${code},`);
        }
        await t.rejection(mapper.wholeList("resources"), "wholeList, after an error on page two,");
      }),
  },
]);
