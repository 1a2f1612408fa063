// Your tests. The brief lists what a correct server promises, and what it is free to vary.

import assert from "node:assert/strict";
import type { CallToolResult, Client } from "@modelcontextprotocol/client";
import type { Booking } from "../src/box-office.ts";
import { describe, MAX_SEATS, test } from "./test-suite.ts";

/** The free seats of each show, by its id: `{ hamlet: 10, tosca: 3 }` at first. */
async function freeSeats(client: Client): Promise<Record<string, number>> {
  const result = await client.callTool({ name: "list_shows", arguments: {} });
  const { shows } = result.structuredContent as { shows: { id: string; free: number }[] };
  return Object.fromEntries(shows.map(({ id, free }) => [id, free]));
}

// An example. Every server passes it, so it catches no bug.
test("at first, all seats are free", async (client) => {
  assert.deepEqual(await freeSeats(client), { hamlet: 10, tosca: 3 });
});

describe("Definitions and results", () => {
  // TODO 2: Test the promises about the tools' definitions and the form of their results.
  // `client.listTools()` gives `{ tools }`. The client checks `structuredContent` against a tool's
  // `outputSchema`, and throws if it does not fit, but only for tools that it has listed before.
  throw new Error("TODO 2");
});

describe("Bookings", () => {
  // TODO 3: Test the promises about booking, cancelling and refusing.
  // A tool that answers "done" may have done nothing, or too much: look at `freeSeats` afterwards.
  // `callTool` returns a result with `isError`, and throws only for a JSON-RPC error.
  throw new Error("TODO 3");
});

/** Whether a result has something for the model to read. */
function hasText({ content }: CallToolResult): boolean {
  return content.some((block) => block.type === "text" && block.text !== "");
}
