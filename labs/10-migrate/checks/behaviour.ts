import {
  brief,
  checkGroup,
  inEachEra,
  inOneEra,
  modern,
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

interface Seeded {
  stock: Stock;
  /** One of the parts, and how many there are of it. */
  part: string;
  count: number;
}

type Converse = (t: Tester, server: OpenedServer, seeded: Seeded) => Promise<void>;

/** Talks to a fresh server with a seeded stock, in each era. */
function withStock(converse: Converse, inEras = inEachEra) {
  return (t: Tester) => {
    const [part, count] = [t.random.text(), t.random.int(20, 900)];
    const stock = { [t.random.name()]: t.random.int(1, 900), [part]: count, [t.random.name()]: 0 };
    const talk = (server: OpenedServer) => converse(t, server, { stock, part, count });
    return inEras(t, talk, [JSON.stringify(stock)]);
  };
}

/** For many cases whose handling does not depend on the era. */
const withOneStock = (converse: Converse) => withStock(converse, inOneEra);

export const behaviour = checkGroup({ category: "primitives", points: 1, keeps: true }, [
  {
    id: "same-calls",
    title: "check_stock and take_parts work as before",
    points: 2,
    about: "stockroom.ts addTools",
    rule: brief("The tools give the same results as before, and share one stock."),
    nudge: "The handlers' bodies need no change. Is one missing, or does one use a separate stock?",
    outline: "Keep `structuredContent` and `.default(1)`, and use the `stock` that you are handed.",
    run: withStock(async (t, server, { part, count }) => {
      const take = (count?: number) => server.callTool("take_parts", { part, count });
      await expectLevel(t, server, part, count);
      t.match(await take(), success(`${count - 1} left.`), "Taking one");
      t.match(await take(5), success(`${count - 6} left.`), "Taking five");
      await expectLevel(t, server, part, count - 6);
      t.note("An argument that the schema does not name is ignored, as before.");
      for (const name of ["check_stock", "take_parts"]) {
        await server.mustSucceed(name, { part, note: t.random.text() });
      }
    }),
  },
  {
    id: "same-tool-errors",
    title: "A call that cannot be done is still a tool error",
    category: "error-codes",
    about: "stockroom.ts addTools",
    rule: brief(
      "An unknown part, too large a count and a bad count are tool errors, and take nothing.",
    ),
    nudge: "In both versions, what a tool throws becomes a result with isError.",
    outline: "Keep the two `throw`s, and `.int().min(1)` on the count.",
    run: withOneStock(async (t, server, { part, count }) => {
      await expectNoPart(t, server, t.random.name());
      const take = (count: unknown) => server.callTool("take_parts", { part, count });
      for (const wanted of [count + 1, -1, 0, 1.5, "2", null]) {
        t.match(await take(wanted), { isError: true }, `Taking ${show(wanted)} of ${count}`);
      }
      t.match(await take(count + 3), failure(`Not enough of ${part}: 3 short.`), "Taking too many");
      t.match(await take(count), success("0 left."), "Taking all");
    }),
  },
  {
    id: "same-progress",
    title: "stocktake still reports its progress",
    points: 2,
    about: "stockroom.ts addTools",
    rule: brief("stocktake reports progress after each part, if the call has a progress token."),
    nudge:
      "Where does a 2.x handler find `_meta`? Reading it from the old place throws nothing, and gives undefined.",
    outline: "Read `context.mcpReq._meta?.progressToken`, and send with `context.mcpReq.notify`.",
    run: withStock(async (t, server, { stock, part, count }) => {
      await expectStocktakes(t, server, stock, [t.random.name()]);
      await server.callTool("take_parts", { part, count: 2 });
      for (const token of [undefined, t.random.int(1, 999)]) {
        await expectStocktakes(t, server, { ...stock, [part]: count - 2 }, [token]);
      }
    }),
  },
  {
    id: "same-reads",
    title: "The resources read as before",
    about: "stockroom.ts addResources",
    rule: brief("The resource and the template give the same contents as before."),
    nudge: "The read callbacks take the same arguments in both versions.",
    outline: "Keep the callbacks as they are, with `querystring.unescape` and the MIME types.",
    run: withStock(async (t, server, { stock, part, count }) => {
      await expectReads(t, server, stock, part);
      await server.callTool("take_parts", { part, count: 2 });
      await expectReads(t, server, { ...stock, [part]: count - 2 }, part);
    }),
  },
  {
    id: "missing-resource",
    title: "A missing resource is still reported as missing",
    category: "error-codes",
    about: "stockroom.ts addResources",
    rule: modern("server/resources#error-handling", "A missing resource is the error -32602."),
    nudge: "`McpError` is gone, and a plain Error would say that the server is broken.",
    outline: "Throw `new ResourceNotFoundError(uri.href)`.",
    run: withStock(async (t, server, { part }) => {
      await server.readResource(labelUri(part));
      const unknown = labelUri(t.random.name());
      for (const uri of [unknown, `${unknown}%`]) await expectNoLabel(t, server, uri);
    }),
  },
  {
    id: "same-prompt",
    title: "The prompt is filled in as before",
    about: "stockroom.ts addPrompts",
    rule: brief("The prompt gives the same message as before, with or without a supplier."),
    nudge: "The handler gets its arguments only if the prompt has an `argsSchema`.",
    outline: "Keep `supplier` optional, and keep the handler as it is.",
    run: withStock(async (t, server, { part }) => {
      await expectOrder(t, server, part, t.random.name());
      await expectOrder(t, server, part);
      t.note("A part that is not in stock can be ordered too.");
      await expectOrder(t, server, t.random.name());
    }),
  },
  {
    id: "same-completions",
    title: "Parts are still completed",
    about: "stockroom.ts addPrompts",
    rule: brief("`part` is completed for the prompt and for the template, as before."),
    nudge: "Completion is set up in two places, and both are easy to lose.",
    outline:
      "Keep `completable(…)` inside the prompt's `z.object`, and `complete` on the template.",
    run: withOneStock(async (t, server, { stock, part }) => {
      for (const typed of [part.slice(0, -2), "", part.slice(-5), part.toUpperCase()]) {
        await expectCompletions(t, server, stock, typed);
      }
    }),
  },
]);
