// Part 2. This server works, but everything in it is a tool. Move each feature to the primitive
// that fits who starts it. The brief says who that is, and how to name what you move.

import {
  type CallToolResult,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  ResourceTemplate,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Desk, Ticket } from "./desk.ts";

const ticketId = z.string().describe("A ticket's id, such as T-101");

export function createHelpdesk(desk: Desk): McpServer {
  const server = new McpServer({ name: "helpdesk", version: "1.0.0" });

  server.registerTool(
    "search_tickets",
    {
      description: "Finds the tickets whose text contains the query.",
      inputSchema: z.object({ query: z.string().describe("A word or phrase") }),
    },
    ({ query }) => toolResult(JSON.stringify(desk.search(query))),
  );

  server.registerTool(
    "close_ticket",
    { description: "Marks a ticket as solved.", inputSchema: z.object({ id: ticketId }) },
    ({ id }) => {
      desk.close(ticketOf(desk, id));
      return toolResult(`Closed ${id}.`);
    },
  );

  const json = (uri: URL, value: unknown) => ({
    contents: [
      { text: JSON.stringify(value, null, 2), mimeType: "application/json", uri: uri.href },
    ],
  });
  const say = (text: string) => ({
    messages: [{ role: "user" as const, content: { type: "text" as const, text } }],
  });
  server.registerResource(
    "Queues",
    "helpdesk://queue_sizes",
    { description: "Sizes" },
    async (uri) => json(uri, desk.queueSizes()),
  );
  server.registerResource(
    "Refunds",
    "helpdesk://refund_policy",
    { description: "Policy" },
    (uri) => ({
      contents: [{ uri: uri.href, mimeType: "text/markdown", text: desk.refundPolicy }],
    }),
  );
  server.registerResource(
    "A ticket",
    new ResourceTemplate("helpdesk://ticket/{id}", { list: undefined }),
    { description: "Ticket" },
    (uri, { id }) => {
      const found = desk.find(String(id));
      if (!found) throw new ResourceNotFoundError(uri.href);
      return json(uri, found);
    },
  );
  server.registerPrompt("handover", { title: "Hand over", description: "End a shift" }, () =>
    say(desk.handoverInstructions()),
  );
  server.registerPrompt(
    "draft_reply",
    { description: "Reply", argsSchema: z.object({ tone: z.string().optional(), id: ticketId }) },
    async ({ id, tone }) => say(desk.replyInstructions(ticketOf(desk, id), tone)),
  );

  return server;
}

function ticketOf(desk: Desk, id: string): Ticket {
  const ticket = desk.find(id);
  if (!ticket) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no ticket ${id}`);
  return ticket;
}

function toolResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}
