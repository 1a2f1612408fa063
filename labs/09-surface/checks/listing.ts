import {
  anyText,
  brief,
  type Check,
  inAnyOrder,
  inBothEras,
  legacy,
  modern,
  Refusal,
  show,
  someTool,
} from "../../../grader/author.ts";
import { ALL_CLAIMED, LISTS, mapperOf, noSuchMethod, stock } from "./fixtures.ts";

const MAX_PAGES = 100;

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
    hints: {
      nudge: "`{}` is a claim. `listChanged: false` is none.",
      outline: "For each entry give its key, and key.flag for each flag whose value is true.",
    },
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const [bare, unflagged] = t.random.shuffle(["tools", "prompts"]) as [string, string];
        const [on, off] = t.random.shuffle(["subscribe", "listChanged"]) as [string, string];
        const extra = t.random.pick(["logging", "completions"]);
        const capabilities = {
          [bare]: {},
          [unflagged]: { listChanged: false },
          resources: { [on]: true, [off]: false },
          [extra]: {},
        };
        const { mapper } = await mapperOf(t, { speaks, capabilities });
        t.note(`claimsOf, for the capabilities ${show(capabilities, 200)}`);
        const expected = [bare, unflagged, "resources", `resources.${on}`, extra];
        t.match(await mapper.claimsOf(), inAnyOrder(expected), "What claimsOf returned");

        const modest = await mapperOf(t, { speaks, capabilities: {}, ...stock(t).lists });
        t.match(await modest.mapper.claimsOf(), [], "claimsOf, for a server that claims nothing,");
      }),
  },
];

export const lists: Check[] = [
  {
    id: "identifiers",
    title: "Each item is recorded as what a request for it needs",
    category: "primitives",
    points: 3,
    about: "2",
    rule: brief("Record a tool's name, a resource's uri, a uriTemplate, and a prompt's name."),
    hints: {
      nudge: "A title is for people. What would you put into tools/call or resources/read?",
      outline: "Switch on the list, request its method, and map each item to that one field.",
    },
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { lists, has } = stock(t);
        const { mapper } = await mapperOf(t, { speaks, ...lists });
        for (const list of LISTS) {
          t.match(await mapper.pageOf(list), { items: has[list] }, `The page of ${list}`);
        }
      }),
  },
  {
    id: "unclaimed-page",
    title: "pageOf fetches just the page asked for, also of a list that was not claimed",
    category: "primitives",
    points: 2,
    about: "2",
    rule: brief("This lab asks for every list, whatever the server declared."),
    hints: {
      nudge: "Did a request cross the wire? The SDK's list methods look at the claims first.",
      outline: "Use client.request with the cursor in its params, and pass nextCursor on.",
    },
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { lists, has } = stock(t);
        const { mapper } = await mapperOf(t, { speaks, ...lists, capabilities: {}, pageSize: 2 });
        for (const list of LISTS) {
          const first = await mapper.pageOf(list);
          const expected = { items: has[list].slice(0, 2), nextCursor: anyText };
          const what = `The first page of ${list}, which the server did not claim,`;
          const second = await mapper.pageOf(list, t.match(first, expected, what).nextCursor);
          t.match(second, { items: has[list].slice(2, 4) }, `The second page of ${list}`);
        }
      }),
  },
  {
    id: "all-pages",
    title: "A list is followed until nextCursor is missing",
    category: "primitives",
    points: 3,
    about: "3",
    rule: modern(
      "server/utilities/pagination#implementation-guidelines",
      'Cursors are opaque. Only a missing nextCursor ends a list, and "" is a cursor.',
    ),
    hints: {
      nudge: "An empty page, or an empty cursor, can come in the middle of a list.",
      outline: "Loop, collecting the items, until `page.nextCursor === undefined`.",
    },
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
    title: "A list that never ends is given up",
    category: "primitives",
    points: 1,
    about: "3",
    rule: brief("Throw rather than ask for more than MAX_PAGES pages."),
    hints: {
      nudge: "Part of a list would pass for all of it, so returning is no way out.",
      outline: "Count the pages in a for loop, and throw after it.",
    },
    async run(t) {
      let [served, length] = [0, t.random.int(5, 9)];
      const nextPage = () => {
        t.assert(++served <= MAX_PAGES, `Your code asked for more than ${MAX_PAGES} pages.`);
        return { tools: [someTool(t)], nextCursor: served < length ? t.random.name() : undefined };
      };
      const script = { capabilities: ALL_CLAIMED, on: { "tools/list": nextPage } };
      const { mapper } = await mapperOf(t, { speaks: "both", ...script });
      const found = await mapper.wholeList("tools");
      t.match(found?.length, length, `The length of a list of ${length} pages of one tool`);
      [served, length] = [0, Number.POSITIVE_INFINITY];
      await t.rejection(mapper.wholeList("tools"), "wholeList, on a list without end,");
    },
  },
  {
    id: "no-such-list",
    title: "-32601 means that there is no such list, and no other error does",
    category: "error-codes",
    points: 3,
    about: "3",
    rule: brief("-32601 for the first page gives null. Any other error is thrown."),
    hints: {
      nudge: "No such method, no items, and a server in trouble are three different findings.",
      outline: "Catch the error. Return null if its code is -32601 on page one, else throw it on.",
    },
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const code = t.random.pick([-32603, -32602, -32600]);
        const firstPage = { resources: stock(t).lists.resources, nextCursor: t.random.name() };
        const { mapper } = await mapperOf(t, {
          speaks,
          capabilities: {},
          tools: [],
          on: {
            "resources/templates/list": () => new Refusal(code, "The database was not found"),
            "resources/list": ({ cursor }) => (cursor ? noSuchMethod() : firstPage),
          },
        });
        t.match(await mapper.wholeList("tools"), [], "wholeList, for an empty list,");
        t.match(await mapper.wholeList("prompts"), null, "wholeList, after -32601,");
        await t.rejection(mapper.wholeList("resourceTemplates"), `wholeList, after ${code},`);
        await t.rejection(mapper.wholeList("resources"), "wholeList, after an error on page two,");
      }),
  },
];
