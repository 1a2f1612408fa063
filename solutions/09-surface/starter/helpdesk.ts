// Part 2. This server works, but everything in it is a tool. Move each feature to the primitive
// that matches who starts it. The brief says who that is, and how to name what you move.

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
    "queue_sizes",
    { description: "The number of open tickets in each queue" },
    () => toolResult(JSON.stringify(desk.queueSizes())),
  );

  server.registerTool("handover", { description: "Write a note for the next shift" }, () =>
    toolResult(desk.handoverInstructions()),
  );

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

  server.registerTool("refund_policy", { description: "The rules for refunds" }, () =>
    toolResult(desk.refundPolicy),
  );

  server.registerTool(
    "draft_reply",
    {
      description: "Draft a reply to a ticket",
      inputSchema: z.object({
        id: ticketId,
        tone: z.string().optional().describe("Such as formal"),
      }),
    },
    ({ id, tone }) => toolResult(desk.replyInstructions(ticketOf(desk, id), tone)),
  );

  server.registerTool(
    "ticket",
    { description: "One ticket in full", inputSchema: z.object({ id: ticketId }) },
    ({ id }) => toolResult(JSON.stringify(ticketOf(desk, id))),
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
