import {
  awkwardIds,
  brief,
  checkGroup,
  idsAlike,
  inOneEra,
  nearMisses,
  type OpenedServer,
  show,
  type Tester,
} from "../../../grader/author.ts";
import {
  expectCompletions,
  expectLevel,
  expectNoLabel,
  expectNoPart,
  expectOrder,
  expectReads,
  expectStocktakes,
  failure,
  labelUri,
  type Stock,
  success,
} from "./stockroom-client.ts";

const PART = "hex_bolt";
const ODD_PARTS = [
  "hex_bolt0",
  "M8 nut",
  " shim ",
  "a+b",
  "a%20b",
  "1/2,3/4",
  "cafe\u0301",
  "constructor",
  "__proto__",
];
const [TOOLS, RESOURCES, PROMPTS] = ["addTools", "addResources", "addPrompts"].map(
  (name) => `stockroom.ts ${name}`,
);

async function lookAt(t: Tester, server: OpenedServer, stock: Stock, part: string): Promise<void> {
  t.about = RESOURCES;
  await expectReads(t, server, stock, part);
  t.about = PROMPTS;
  await expectCompletions(t, server, stock, part);
  await expectOrder(t, server, part);
  t.about = TOOLS;
  await expectLevel(t, server, part, stock[part] ?? 0);
}

export const awkward = checkGroup({ points: 1, about: TOOLS, awkward: true, keeps: true }, [
  {
    id: "awkward-parts",
    title: "Unusual names, and parts that have run out, work as before",
    category: "primitives",
    rule: brief("The server behaves as before for any name and any count."),
    nudge: 'The count 0 and the text "" are falsy. Did a test or a lookup change as you moved it?',
    outline: "Compare each handler's body with the starter's. None of them needs to change.",
    run(t) {
      const given = Object.fromEntries(
        [PART, ...ODD_PARTS].map((part) => [part, t.random.int(2000, 9999)]),
      );
      const talk = async (server: OpenedServer) => {
        const stock = { ...given };
        const misses = [...nearMisses(PART), { what: 'the name "toString"', value: "toString" }];
        await expectLevel(t, server, PART, stock[PART] ?? 0);
        await t.eachAwkward(
          misses.filter(({ value }) => !ODD_PARTS.includes(value)),
          async (part) => {
            t.about = TOOLS;
            await expectNoPart(t, server, part);
            t.about = RESOURCES;
            await expectNoLabel(t, server, labelUri(part));
          },
        );
        const take = (part: string, count?: number) =>
          server.callTool("take_parts", { part, count });
        t.about = TOOLS;
        await t.awkward("a part of which none is left", async () => {
          t.match(await take(PART, stock[PART]), success("0 left."), "Taking all");
          stock[PART] = 0;
          t.match(await take(PART), failure(`Not enough of ${PART}: 1 short.`), "Taking one more");
          await lookAt(t, server, stock, PART);
        });
        for (const part of ODD_PARTS) {
          await t.awkward(`the part ${show(part)}`, async () => {
            stock[part] = (given[part] ?? 0) - 1;
            t.match(await take(part), success(`${stock[part]} left.`), "Taking one");
            await lookAt(t, server, stock, part);
          });
        }
        t.about = PROMPTS;
        await t.awkward("an empty supplier", () => expectOrder(t, server, PART, ""));
        await t.awkward("many parts to complete", () => expectCompletions(t, server, stock, ""));
      };
      return inOneEra(t, talk, [JSON.stringify(given)]);
    },
  },
  {
    id: "awkward-progress",
    title: "Progress works for any token, and for concurrent calls",
    category: "primitives",
    rule: brief("Each call's progress carries that call's token, exactly as it came."),
    nudge: 'The tokens 0 and "" are tokens too, and each call has its own.',
    outline: "Keep `progressToken === undefined`, and keep the token in a variable of the handler.",
    run(t) {
      const stock = { [t.random.name()]: 0, [t.random.name()]: 7, [t.random.name()]: 7 };
      const talk = async (server: OpenedServer) => {
        const take = (tokens: unknown[]) => expectStocktakes(t, server, stock, tokens);
        await take([t.random.name()]);
        for (const { value } of awkwardIds(t)) {
          await t.awkward(`the progress token ${show(value)}`, () => take([value]));
        }
        await t.awkward("several calls at once", () => take([...idsAlike(t).value, undefined]));
      };
      return inOneEra(t, talk, [JSON.stringify(stock)]);
    },
  },
]);
