import querystring from "node:querystring";
import {
  type CallToolResult,
  type GetPromptResult,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
  ResourceTemplate,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Desk, Ticket } from "./desk.ts";

const JSON_TYPE = "application/json";
const ticketId = z.string().describe("A ticket's id, such as T-101");

export function createHelpdesk(desk: Desk): McpServer {
  const server = new McpServer({ name: "helpdesk", version: "1.0.0" });
  addTools(server, desk);
  addResources(server, desk);
  addPrompts(server, desk);
  return server;
}

/** The model decides. A search only reads, but it is the model that sees the need for one. */
function addTools(server: McpServer, desk: Desk): void {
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
}

/** The application decides. It needs these before any model is involved. */
function addResources(server: McpServer, desk: Desk): void {
  server.registerResource(
    "queue_sizes",
    "helpdesk://queue_sizes",
    { description: "The number of open tickets in each queue", mimeType: JSON_TYPE },
    (uri) => contents(uri, JSON_TYPE, JSON.stringify(desk.queueSizes())),
  );

  server.registerResource(
    "refund_policy",
    "helpdesk://refund_policy",
    { description: "The rules for refunds", mimeType: "text/markdown" },
    (uri) => contents(uri, "text/markdown", desk.refundPolicy),
  );

  server.registerResource(
    "ticket",
    new ResourceTemplate("helpdesk://ticket/{id}", { list: undefined }),
    { description: "One ticket in full", mimeType: JSON_TYPE },
    (uri, { id }) => {
      const ticket = desk.find(querystring.unescape(String(id)));
      if (!ticket) throw new ResourceNotFoundError(uri.href);
      return contents(uri, JSON_TYPE, JSON.stringify(ticket));
    },
  );
}

/** The user decides. A host shows these as commands, under their titles. */
function addPrompts(server: McpServer, desk: Desk): void {
  server.registerPrompt(
    "draft_reply",
    {
      title: "Draft a reply",
      description: "Draft a reply to a ticket",
      argsSchema: z.object({
        id: ticketId,
        tone: z.string().optional().describe("Such as formal"),
      }),
    },
    ({ id, tone }) => userSays(desk.replyInstructions(ticketOf(desk, id), tone)),
  );

  server.registerPrompt(
    "handover",
    { title: "Hand over", description: "Write a note for the next shift" },
    () => userSays(desk.handoverInstructions()),
  );
}

function ticketOf(desk: Desk, id: string): Ticket {
  const ticket = desk.find(id);
  if (!ticket) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no ticket ${id}`);
  return ticket;
}

function toolResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

function contents(uri: URL, mimeType: string, text: string): ReadResourceResult {
  return { contents: [{ uri: uri.href, mimeType, text }] };
}

function userSays(text: string): GetPromptResult {
  return { messages: [{ role: "user", content: { type: "text", text } }] };
}
