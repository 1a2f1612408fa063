import {
  brief,
  checkGroup,
  inAnyOrder,
  inBothEras,
  LISTS,
  modern,
  oneOf,
  Refusal,
  show,
} from "../../../grader/author.ts";
import { ALL_CLAIMED, mapperOf, noSuchMethod, stock } from "./fixtures.ts";
import type * as Harness from "./harness.ts";

const MAP = "The map";

export const maps = checkGroup({ category: "primitives", about: "5" }, [
  {
    id: "standing",
    title: "A claim and a list are compared in six cases",
    points: 2,
    about: "4",
    rule: brief("The table in part 1 of the brief names each case."),
    nudge: "An empty array is truthy, and null has no length.",
    outline:
      'With some items, return "backed" if claimed and "undeclared" if not. With none, return ' +
      '"absent" if not claimed. If claimed, an empty list is "empty" and null is "broken".',
    async run(t) {
      const cases: [boolean, string[] | null, string][] = [
        [true, [t.random.name()], "backed"],
        [true, [t.random.name(), t.random.name()], "backed"],
        [true, [], "empty"],
        [true, null, "broken"],
        [false, [t.random.name()], "undeclared"],
        [false, [], "absent"],
        [false, null, "absent"],
      ];
      for (const [isClaimed, listed, expected] of t.random.shuffle(cases)) {
        const standing = await t.harness<typeof Harness>().standingOf(isClaimed, listed);
        t.match(standing, expected, `standingOf(${isClaimed}, ${show(listed)})`);
      }
    },
  },
  {
    id: "whole-map",
    title: "describeSurface maps a server by listing, and uses nothing that it finds",
    points: 3,
    rule: brief("The map has the claims, all pages of four lists, and each feature's standing."),
    nudge: "There are three features but four lists.",
    outline:
      "Call `claimsOf`, and await `wholeList` for the four lists. For each feature, give " +
      "`standingOf(claims.includes(feature), listed)` and the length of `listed`, or 0. For " +
      "resources, `listed` joins those of its two lists that are not null, and is null if " +
      "both are.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { lists, has } = stock(t);
        const { server, mapper } = await mapperOf(t, { speaks, ...lists, pageSize: 2 });
        server.wire.never(
          { method: oneOf("tools/call", "resources/read", "prompts/get") },
          "A map only lists. Using what you find may have effects that nobody agreed to.",
        );
        const backed = (...items: string[]) => ({ standing: "backed", count: items.length });
        const expected = {
          claims: inAnyOrder(["tools", "tools.listChanged", "resources", "prompts"]),
          has,
          features: {
            tools: backed(...has.tools),
            resources: backed(...has.resources, ...has.resourceTemplates),
            prompts: backed(...has.prompts),
          },
        };
        t.match(await mapper.describeSurface(), expected, MAP);
      }),
  },
  {
    id: "empty-claim",
    title: "Claimed and empty is kept apart from never claimed, and from a broken claim",
    points: 3,
    rule: modern("server/tools#capabilities", "A declared feature's list may be empty."),
    nudge: "All three have a count of 0. What else do you know of each?",
    outline: "Hand standingOf the list as it came: do not turn null into [] on the way.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        // Each feature is empty once, broken once and absent once.
        const features = ["tools", "resources", "prompts"];
        for (const turn of [0, 1, 2]) {
          const parts = [...features.slice(turn), ...features.slice(0, turn)];
          const [empty, broken, absent] = parts as [string, string, string];
          const { mapper } = await mapperOf(t, {
            speaks,
            capabilities: { [empty]: {}, [broken]: {} },
            [empty]: [],
            on: { [`${broken}/list`]: noSuchMethod, "resources/templates/list": noSuchMethod },
          });
          const expected = {
            has: { [empty]: [], [broken]: null, [absent]: null },
            features: {
              [empty]: { standing: "empty", count: 0 },
              [broken]: { standing: "broken", count: 0 },
              [absent]: { standing: "absent", count: 0 },
            },
          };
          const what = `The map of a server that claims ${empty} and ${broken}`;
          t.match(await mapper.describeSurface(), expected, what);
        }
      }),
  },
  {
    id: "undeclared",
    title: "Items without a claim are recorded, and do not become a claim",
    points: 3,
    rule: brief('What is listed without a claim is "undeclared". It is not a broken claim.'),
    nudge: "Do the claims decide which lists you fetch, or do the lists change the claims?",
    outline: "Fetch all four lists whatever claimsOf says, and leave the claims as they are.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { lists, has } = stock(t);
        const { mapper } = await mapperOf(t, { speaks, ...lists, capabilities: { logging: {} } });
        const undeclared = (...items: string[]) => ({
          standing: "undeclared",
          count: items.length,
        });
        const features = {
          tools: undeclared(...has.tools),
          resources: undeclared(...has.resources, ...has.resourceTemplates),
          prompts: undeclared(...has.prompts),
        };
        const what = "The map of a server that claims only logging";
        t.match(await mapper.describeSurface(), { claims: ["logging"], has, features }, what);
      }),
  },
  {
    id: "templates-only",
    title: "Templates alone are enough for a claim of resources",
    points: 1,
    rule: brief("The feature resources covers both resources and templates."),
    nudge: "A server with a million records lists one template and no resource.",
    outline: "Join those of the two lists that are not null, and judge the result.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        for (const resources of [[], null]) {
          const { resourceTemplates } = stock(t).lists;
          const on = { "resources/list": () => (resources ? { resources } : noSuchMethod()) };
          const { mapper } = await mapperOf(t, { speaks, resourceTemplates, on });
          const backed = { standing: "backed", count: resourceTemplates.length };
          const expected = { has: { resources }, features: { resources: backed } };
          t.match(await mapper.describeSurface(), expected, MAP);
        }
      }),
  },
  {
    id: "failed-map",
    title: "If any list fails, there is no map",
    category: "error-codes",
    points: 1,
    rule: brief(
      "-32601 for a first page means that there is no such list. Any other error is thrown.",
    ),
    nudge:
      "What does your map show if a list request fails? Could the reader tell that from an empty list?",
    outline:
      "Let the errors of `wholeList` reach the caller: use no `catch`, and no `Promise.allSettled`.",
    async run(t) {
      const { lists, has } = stock(t);
      for (const capabilities of [ALL_CLAIMED, {}]) {
        const { server, mapper } = await mapperOf(t, { speaks: "both", ...lists, capabilities });
        t.match(await t.transcript.routine(() => mapper.describeSurface()), { has }, MAP);
        for (const { method } of Object.values(LISTS)) {
          server.script.on = { [method]: () => new Refusal(-32603, "The database is down") };
          await t.rejection(
            mapper.describeSurface(),
            `describeSurface, when ${method} gets -32603,`,
          );
          await t.settle();
        }
      }
    },
  },
  {
    id: "stated-total",
    title: "The count is of the listing, never a total that the server states",
    points: 2,
    rule: brief("A stated total is one more claim, and not part of the protocol."),
    nudge: "Which field of a list result does the specification define for a total?",
    outline: "None. Use the length of the joined pages.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { tools } = stock(t).lists;
        const stating = (total: number) => ({ total, totalCount: total, _meta: { total } });
        const pages = [
          { tools: tools.slice(0, 2), nextCursor: t.random.name(), ...stating(2) },
          { tools: tools.slice(2), ...stating(t.random.int(20, 90)) },
        ];
        const { mapper } = await mapperOf(t, {
          speaks,
          capabilities: ALL_CLAIMED,
          on: {
            "tools/list": ({ cursor }) => pages[cursor ? 1 : 0],
            "prompts/list": () => ({ prompts: [], ...stating(t.random.int(2, 9)) }),
          },
        });
        const features = {
          tools: { count: tools.length },
          prompts: { standing: "empty", count: 0 },
        };
        t.match(await mapper.describeSurface(), { features }, MAP);
      }),
  },
]);
