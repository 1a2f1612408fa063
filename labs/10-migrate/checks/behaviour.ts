import {
  brief,
  type Check,
  containing,
  inEachEra,
  modern,
  type OpenedServer,
  type Tester,
} from "../../../grader/author.ts";
import { TEMPLATE } from "./surface.ts";

interface Stock {
  stock: Record<string, number>;
  /** One of the parts, and how many there are of it. */
  part: string;
  count: number;
}

/** Talks to a fresh server with a seeded stock, in each era. */
function withStock(converse: (t: Tester, server: OpenedServer, seeded: Stock) => Promise<void>) {
  return (t: Tester) => {
    const [part, count] = [t.random.text(), t.random.int(20, 900)];
    const stock = { [t.random.name()]: t.random.int(1, 900), [part]: count, [t.random.name()]: 0 };
    const talk = (server: OpenedServer) => converse(t, server, { stock, part, count });
    return inEachEra(t, talk, [JSON.stringify(stock)]);
  };
}

const text = (said: unknown) => ({ content: [{ type: "text", text: said }] });
const labelUri = (part: string) => `stock://parts/${encodeURIComponent(part)}`;

export const behaviour: Check[] = [
  {
    id: "same-calls",
    title: "check_stock and take_parts work as before",
    category: "primitives",
    points: 2,
    about: "stockroom.ts addTools",
    keeps: true,
    rule: brief("The tools give the same results as before, and share one stock."),
    hints: {
      nudge: "The handlers' bodies need no change. Did one get lost, or get its own stock?",
      outline:
        "Keep `structuredContent` and `.default(1)`, and use the `stock` that you are handed.",
    },
    run: withStock(async (t, server, { part, count }) => {
      const take = (count?: number) => server.callTool("take_parts", { part, count });
      t.match(await take(), text(`${count - 1} left.`), "Taking one");
      t.match(await take(5), text(`${count - 6} left.`), "Taking five");
      const level = { part, count: count - 6 };
      const both = { ...text(JSON.stringify(level)), structuredContent: level };
      t.match(await server.callTool("check_stock", { part }), both, "The result of check_stock");
    }),
  },
  {
    id: "same-tool-errors",
    title: "A call that cannot be done is still a tool error",
    category: "error-codes",
    points: 1,
    about: "stockroom.ts addTools",
    keeps: true,
    rule: brief(
      "An unknown part, too large a count and a bad count are tool errors, and take nothing.",
    ),
    hints: {
      nudge: "In both versions, what a tool throws becomes a result with isError.",
      outline: "Keep the two `throw`s, and `.int().min(1)` on the count.",
    },
    run: withStock(async (t, server, { part, count }) => {
      const unknown = t.random.name();
      const named = { isError: true, ...text(containing(unknown)) };
      const result = await server.callTool("check_stock", { part: unknown });
      t.match(result, named, "The call for an unknown part");
      const take = (count: number) => server.callTool("take_parts", { part, count });
      for (const wanted of [count + 1, -1, 1.5]) {
        t.match(await take(wanted), { isError: true }, `Taking ${wanted} of ${count}`);
      }
      t.match(await take(count), text("0 left."), "Taking all");
    }),
  },
  {
    id: "same-progress",
    title: "stocktake still reports its progress",
    category: "primitives",
    points: 2,
    about: "stockroom.ts addTools",
    keeps: true,
    rule: brief("stocktake reports progress after each part, if the call has a progress token."),
    hints: {
      nudge: "`extra._meta?.progressToken` throws nothing on 2.x. It is just always undefined.",
      outline: "Read `context.mcpReq._meta?.progressToken`, and send with `context.mcpReq.notify`.",
    },
    run: withStock(async (t, server, { stock }) => {
      const counts = Object.values(stock);
      const sum = text(`${counts.reduce((a, b) => a + b)} items.`);
      const progressToken = t.random.name();
      for (const _meta of [undefined, { progressToken }]) {
        t.match(await server.callTool("stocktake", {}, _meta), sum, "The result of stocktake");
      }
      const sent = server.wire
        .all({ method: "notifications/progress" })
        .map(({ params }) => params);
      const total = counts.length;
      const steps = counts.map((_count, i) => ({ progressToken, progress: i + 1, total }));
      const silent =
        "This call has a progress token, but no progress was reported before its result.";
      t.assert(sent.length > 0, silent);
      t.match(sent, steps, "The progress");
    }),
  },
  {
    id: "same-reads",
    title: "The resources read as before",
    category: "primitives",
    points: 1,
    about: "stockroom.ts addResources",
    keeps: true,
    rule: brief("The resource and the template give the same contents as before."),
    hints: {
      nudge: "The read callbacks take the same arguments in both versions.",
      outline: "Keep the callbacks as they are, with `querystring.unescape` and the MIME types.",
    },
    run: withStock(async (t, server, { stock, part, count }) => {
      const names = JSON.stringify(Object.keys(stock));
      for (const contents of [
        { uri: "stock://parts", mimeType: "application/json", text: names },
        { uri: labelUri(part), mimeType: "text/plain", text: `${part}: ${count}` },
      ]) {
        const result = await server.readResource(contents.uri);
        t.match(result, { contents: [contents] }, `The read of ${contents.uri}`);
      }
    }),
  },
  {
    id: "missing-resource",
    title: "A missing resource is still reported as missing",
    category: "error-codes",
    points: 1,
    about: "stockroom.ts addResources",
    keeps: true,
    rule: modern("server/resources#error-handling", "A missing resource is the error -32602."),
    hints: {
      nudge: "`McpError` is gone, and a plain Error would say that the server is broken.",
      outline: "Throw `new ResourceNotFoundError(uri.href)`.",
    },
    run: withStock(async (t, server, { part }) => {
      await server.readResource(labelUri(part));
      const unknown = labelUri(t.random.name());
      for (const uri of [unknown, `${unknown}%`]) {
        const error = await server.wire.error("resources/read", { uri });
        if (server.era === "modern") t.match(error, { code: -32602 }, `The error for ${uri}`);
      }
    }),
  },
  {
    id: "same-prompt",
    title: "The prompt is filled in as before",
    category: "primitives",
    points: 1,
    about: "stockroom.ts addPrompts",
    keeps: true,
    rule: brief("The prompt gives the same message as before, with or without a supplier."),
    hints: {
      nudge: "The handler gets its arguments only if the prompt has an `argsSchema`.",
      outline: "Keep `supplier` optional, and keep the handler as it is.",
    },
    run: withStock(async (t, server, { part }) => {
      for (const supplier of [t.random.name(), undefined]) {
        const result = await server.getPrompt("reorder", { part, supplier });
        const said = `Draft an order for ${part} from ${supplier ?? "our usual supplier"}. Use check_stock first.`;
        const messages = [{ role: "user", content: { type: "text", text: said } }];
        t.match(result, { messages }, "The prompt");
      }
    }),
  },
  {
    id: "same-completions",
    title: "Parts are still completed",
    category: "primitives",
    points: 1,
    about: "stockroom.ts addPrompts",
    keeps: true,
    rule: brief("`part` is completed for the prompt and for the template, as before."),
    hints: {
      nudge: "Completion is set up in two places, and both are easy to lose.",
      outline:
        "Keep `completable(…)` inside the prompt's `z.object`, and `complete` on the template.",
    },
    run: withStock(async (t, server, { part }) => {
      for (const ref of [
        { type: "ref/prompt", name: "reorder" },
        { type: "ref/resource", uri: TEMPLATE.uriTemplate },
      ]) {
        const result = await server.complete(ref, "part", part.slice(0, -2));
        t.match(result, { completion: { values: [part] } }, "The completion");
      }
    }),
  },
];
