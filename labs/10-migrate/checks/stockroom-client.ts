// What the starter answers, for any stock. Each function asks the server and compares.

import {
  containing,
  exactly,
  type OpenedServer,
  oneOf,
  show,
  type Tester,
} from "../../../grader/author.ts";
import { TEMPLATE } from "./surface.ts";

export type Stock = Record<string, number>;

const text = (said: unknown) => ({ content: [{ type: "text", text: said }] });
export const success = (said: string) => ({ ...text(said), isError: oneOf(undefined, false) });
export const failure = (said: string) => ({ isError: true, ...text(containing(said)) });
export const labelUri = (part: string) => `stock://parts/${encodeURIComponent(part)}`;

export async function expectLevel(t: Tester, server: OpenedServer, part: string, count: number) {
  const level = { part, count };
  const both = { ...success(JSON.stringify(level)), structuredContent: exactly(level) };
  t.match(await server.callTool("check_stock", { part }), both, "The result of check_stock");
}

export async function expectNoPart(t: Tester, server: OpenedServer, part: string) {
  for (const name of ["check_stock", "take_parts"]) {
    const result = await server.callTool(name, { part });
    t.match(result, failure(`There is no part "${part}".`), `${name}, for an unknown part,`);
  }
}

export async function expectReads(t: Tester, server: OpenedServer, stock: Stock, part: string) {
  for (const contents of [
    {
      uri: "stock://parts",
      mimeType: "application/json",
      text: JSON.stringify(Object.keys(stock)),
    },
    { uri: labelUri(part), mimeType: "text/plain", text: `${part}: ${stock[part]}` },
  ]) {
    const result = await server.readResource(contents.uri);
    t.match(result, { contents: [contents] }, `The read of ${contents.uri}`);
  }
}

export async function expectNoLabel(t: Tester, server: OpenedServer, uri: string) {
  const error = await server.wire.error("resources/read", { uri });
  const code = server.era === "modern" ? -32602 : oneOf(-32602, -32002);
  t.match(error, { code, data: { uri } }, `The error for ${uri}`);
}

/** One call of stocktake for each token, all at once. An undefined token asks for no progress. */
export async function expectStocktakes(
  t: Tester,
  server: OpenedServer,
  stock: Stock,
  tokens: unknown[],
) {
  const { heard } = server.wire;
  const start = heard.length;
  const reports = () =>
    heard.slice(start).flatMap((it) => (it.method === "notifications/progress" ? [it.params] : []));
  const counts = Object.values(stock);
  const sum = success(`${counts.reduce((a, b) => a + b, 0)} items.`);
  const take = async (progressToken: unknown) => {
    const _meta = progressToken === undefined ? undefined : { progressToken };
    t.match(await server.callTool("stocktake", {}, _meta), sum, "The result of stocktake");
    const [stray] = reports().filter((it) => !tokens.includes(it?.progressToken ?? null));
    t.assert(
      !stray,
      `The progress has the token ${show(stray?.progressToken)}, which no open call gave.`,
      stray,
    );
    if (!_meta) return;
    const sent = reports().filter((it) => it?.progressToken === progressToken);
    const silent =
      "This call has a progress token, but no progress was reported before its result.";
    t.assert(sent.length > 0 || counts.length === 0, silent);
    const steps = counts.map((_count, at) => ({ progress: at + 1, total: counts.length }));
    t.match(sent, steps, "The progress");
  };
  await Promise.all(tokens.map(take));
}

export async function expectOrder(
  t: Tester,
  server: OpenedServer,
  part: string,
  supplier?: string,
) {
  const result = await server.getPrompt("reorder", { part, supplier });
  const said = `Draft an order for ${part} from ${supplier ?? "our usual supplier"}. Use check_stock first.`;
  const messages = [{ role: "user", content: { type: "text", text: said } }];
  t.match(result, { messages }, "The prompt");
}

export async function expectCompletions(
  t: Tester,
  server: OpenedServer,
  stock: Stock,
  typed: string,
) {
  const values = Object.keys(stock).filter((part) => part.startsWith(typed));
  for (const [where, ref] of Object.entries({
    prompt: { type: "ref/prompt", name: "reorder" },
    template: { type: "ref/resource", uri: TEMPLATE.uriTemplate },
  })) {
    const result = await server.complete(ref, "part", typed);
    t.match(
      result,
      { completion: { values } },
      `The completion of ${show(typed)} for the ${where}`,
    );
  }
}
