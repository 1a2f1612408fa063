// Given: the server that you test and ship. It knows nothing of stdio, files or the environment,
// which is why a test can run it in memory.

import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { BoxOffice } from "./box-office.ts";

const Show = z.object({ id: z.string(), title: z.string(), free: z.int() });
const Booking = z.object({ ticket: z.string(), show: z.string(), seats: z.int() });

/** The SDK may build several servers for one client, so the bookings live in `office`. */
export function createServer(office: BoxOffice, version: string): McpServer {
  const server = new McpServer({ name: "tickets", version });

  server.registerTool(
    "list_shows",
    {
      description: "Lists the shows, each with its id and the number of its free seats.",
      outputSchema: z.object({ shows: z.array(Show) }),
      annotations: { readOnlyHint: true },
    },
    () => resultOf({ shows: office.list() }),
  );

  server.registerTool(
    "book_seats",
    {
      description: "Books seats for one show, and returns the ticket.",
      inputSchema: z.object({
        show: z.string().describe("The show's id, from list_shows"),
        seats: z.int().min(1).max(office.settings.maxSeats).describe("How many seats to book"),
      }),
      outputSchema: Booking,
      annotations: { destructiveHint: false },
    },
    ({ show, seats }) => resultOf(office.book(show, seats)),
  );

  server.registerTool(
    "cancel_booking",
    {
      description: "Cancels a booking, so that its seats are free again.",
      inputSchema: z.object({ ticket: z.string().describe("The ticket that book_seats gave") }),
      outputSchema: Booking,
    },
    ({ ticket }) => resultOf(office.cancel(ticket)),
  );

  return server;
}

function resultOf(data: object): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(data) }], structuredContent: data };
}
