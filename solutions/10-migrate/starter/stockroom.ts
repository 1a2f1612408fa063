// This server works, on version 1 of the SDK. Move it to version 2: README.md lists what changes.
import querystring from "node:querystring";
import { completable } from "@modelcontextprotocol/sdk/server/completable.js";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { McpError } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { Stock } from "./stock.ts";

export async function serveStockroom(stock: Stock): Promise<void> {
  const server = new McpServer(
    { name: "stockroom", version: "1.4.0" },
    { instructions: "Check the stock of a part before you take any." },
  );
  addTools(server, stock);
  addResources(server, stock);
  addPrompts(server, stock);
  await server.connect(new StdioServerTransport());
}

function addTools(server: McpServer, stock: Stock): void {
  const part = z.string().describe("The name of the part");

  server.registerTool(
    "check_stock",
    {
      description: "Says how many of a part are on the shelf.",
      inputSchema: { part },
      outputSchema: { part: z.string(), count: z.number() },
      annotations: { readOnlyHint: true },
    },
    ({ part }) => {
      const level = { part, count: countOf(stock, part) };
      return { content: [{ type: "text", text: JSON.stringify(level) }], structuredContent: level };
    },
  );

  server.tool(
    "take_parts",
    "Takes parts off the shelf.",
    { part, count: z.number().int().min(1).default(1).describe("How many to take") },
    { destructiveHint: true, openWorldHint: false },
    ({ part, count }) => {
      const left = countOf(stock, part) - count;
      if (left < 0) throw new Error(`Not enough of ${part}: ${-left} short.`);
      stock.set(part, left);
      return { content: [{ type: "text", text: `${left} left.` }] };
    },
  );

  server.tool("stocktake", "Counts everything on the shelves.", async (extra) => {
    const progressToken = extra._meta?.progressToken;
    let sum = 0;
    for (const [index, count] of [...stock.values()].entries()) {
      sum += count;
      if (progressToken === undefined) continue;
      const params = { progressToken, progress: index + 1, total: stock.size };
      await extra.sendNotification({ method: "notifications/progress", params });
    }
    return { content: [{ type: "text", text: `${sum} items.` }] };
  });
}

function addResources(server: McpServer, stock: Stock): void {
  server.resource(
    "parts",
    "stock://parts",
    { description: "The names of all parts", mimeType: "application/json" },
    (uri) => {
      const text = JSON.stringify([...stock.keys()]);
      return { contents: [{ uri: uri.href, mimeType: "application/json", text }] };
    },
  );

  server.resource(
    "shelf-label",
    new ResourceTemplate("stock://parts/{part}", {
      list: undefined,
      complete: { part: (typed) => completePart(stock, typed) },
    }),
    { description: "The shelf label of one part", mimeType: "text/plain" },
    (uri, variables) => {
      const part = querystring.unescape(String(variables.part));
      if (!stock.has(part)) throw new McpError(-32002, "Resource not found", { uri: uri.href });
      const text = `${part}: ${stock.get(part)}`;
      return { contents: [{ uri: uri.href, mimeType: "text/plain", text }] };
    },
  );
}

function addPrompts(server: McpServer, stock: Stock): void {
  const part = z.string().describe("The part to order");
  server.prompt(
    "reorder",
    "Draft an order for a part",
    {
      part: completable(part, (typed) => completePart(stock, typed)),
      supplier: z.string().optional().describe("Who to order from"),
    },
    ({ part, supplier = "our usual supplier" }) => {
      const text = `Draft an order for ${part} from ${supplier}. Use check_stock first.`;
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    },
  );
}

function countOf(stock: Stock, part: string): number {
  const count = stock.get(part);
  if (count === undefined) throw new Error(`There is no part "${part}".`);
  return count;
}

function completePart(stock: Stock, typed: string): string[] {
  return [...stock.keys()].filter((part) => part.startsWith(typed));
}
