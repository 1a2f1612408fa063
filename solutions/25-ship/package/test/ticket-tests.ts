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
  // #region TODO 2: Test the promises about the tools' definitions and the form of their results.
  // `client.listTools()` gives `{ tools }`. The client checks `structuredContent` against a tool's
  // `outputSchema`, and throws if it does not fit, but only for tools that it has listed before.
  const NAMES = ["list_shows", "book_seats", "cancel_booking"];

  async function definitions(client: Client) {
    const { tools } = await client.listTools();
    return NAMES.map((name) => tools.find((tool) => tool.name === name) ?? assert.fail(name));
  }

  test("each tool is listed and described, with its arguments", async (client) => {
    for (const { name, description, inputSchema } of await definitions(client)) {
      assert.ok(description, `${name} has no description`);
      for (const [argument, schema] of Object.entries(inputSchema.properties ?? {})) {
        assert.ok((schema as { description?: string }).description, `${argument} has none`);
      }
    }
  });

  test("only list_shows is marked as read-only", async (client) => {
    for (const { name, annotations } of await definitions(client)) {
      assert.equal(annotations?.readOnlyHint === true, name === "list_shows", name);
    }
  });

  test("each result fits its tool's outputSchema, and has text", async (client) => {
    for (const { name, outputSchema } of await definitions(client)) assert.ok(outputSchema, name);
    const listed = await client.callTool({ name: "list_shows", arguments: {} });
    const booked = await client.callTool({
      name: "book_seats",
      arguments: { show: "hamlet", seats: 1 },
    });
    const { ticket } = booked.structuredContent as Booking;
    const cancelled = await client.callTool({ name: "cancel_booking", arguments: { ticket } });
    for (const result of [listed, booked, cancelled]) assert.ok(hasText(result), "no text");
  });
  // #endregion
});

describe("Bookings", () => {
  // #region TODO 3: Test the promises about booking, cancelling and refusing.
  // A tool that answers "done" may have done nothing, or too much: look at `freeSeats` afterwards.
  // `callTool` returns a result with `isError`, and throws only for a JSON-RPC error.
  async function succeeds(client: Client, name: string, args: Record<string, unknown>) {
    const result = await client.callTool({ name, arguments: args });
    assert.ok(!result.isError, `${name} refused ${JSON.stringify(args)}`);
    return result.structuredContent as Booking;
  }

  async function isRefused(client: Client, name: string, args: Record<string, unknown>) {
    const before = await freeSeats(client);
    const result = await client.callTool({ name, arguments: args });
    assert.equal(result.isError, true, `${name} accepted ${JSON.stringify(args)}`);
    assert.ok(hasText(result), "the refusal gives no reason");
    assert.deepEqual(await freeSeats(client), before);
  }

  const book = (client: Client, show: string, seats: number) =>
    succeeds(client, "book_seats", { show, seats });

  test("a booking takes its seats from its own show", async (client) => {
    const { show, seats } = await book(client, "tosca", 2);
    assert.deepEqual({ show, seats }, { show: "tosca", seats: 2 });
    assert.deepEqual(await freeSeats(client), { hamlet: 10, tosca: 1 });
  });

  test("a booking has a whole number of seats, from 1 to the limit", async (client) => {
    for (const seats of [1, MAX_SEATS]) await book(client, "hamlet", seats);
    for (const seats of [0, -1, 1.5, MAX_SEATS + 1]) {
      await isRefused(client, "book_seats", { show: "hamlet", seats });
    }
  });

  test("the last free seats can be booked, and no more", async (client) => {
    await book(client, "tosca", 1);
    await isRefused(client, "book_seats", { show: "tosca", seats: 3 });
    await book(client, "tosca", 2);
  });

  test("an unknown show or ticket is refused", async (client) => {
    await isRefused(client, "book_seats", { show: "no-such-show", seats: 1 });
    await isRefused(client, "cancel_booking", { ticket: "no-such-ticket" });
  });

  test("equal bookings get different tickets", async (client) => {
    const [first, second] = [await book(client, "hamlet", 2), await book(client, "hamlet", 2)];
    assert.notEqual(first.ticket, second.ticket);
  });

  test("a ticket cancels its own booking, once", async (client) => {
    await book(client, "hamlet", 1);
    const { ticket } = await book(client, "tosca", 2);
    await book(client, "hamlet", 3);
    await succeeds(client, "cancel_booking", { ticket });
    assert.deepEqual(await freeSeats(client), { hamlet: 6, tosca: 3 });
    await isRefused(client, "cancel_booking", { ticket });
  });
  // #endregion
});

/** Whether a result has something for the model to read. */
function hasText({ content }: CallToolResult): boolean {
  return content.some((block) => block.type === "text" && block.text !== "");
}
