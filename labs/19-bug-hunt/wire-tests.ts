// Your tests. The brief lists the rules that a correct server follows, and what it may vary.

import assert from "node:assert/strict";
import {
  describe,
  type Json,
  notification,
  type Probe,
  request,
  responses,
  test,
} from "./probe.ts";

// An example. It passes on every server, so it raises no false alarm, and it catches nothing.
test("ping gets a result", async (server) => {
  await server.handshake();
  const response = await server.ask("ping");
  assert.ok(response?.result, "ping got no result");
});

describe("Messages", () => {
  // TODO 1: Test the rules about messages: notifications, ids, methods and params.
  // Write one small `test` per rule, because a test that fails on a correct server catches nothing.
  // `server.ask` chooses the id and always sends params. `server.exchange` sends exactly what you
  // give it, and `request`, `notification` and `responses` help with that.
  throw new Error("TODO 1");
});

describe("Framing", () => {
  // TODO 2: Test the rules about lines: what is on stdout, and what bad input does.
  // They hold whatever the server is asked to do. `server.lines` has all that it wrote, and
  // `exchange` returns only the lines that are JSON objects.
  throw new Error("TODO 2");
});

describe("Handshake", () => {
  // TODO 3: Test the rules about the handshake: the version, and the capabilities.
  // `server.handshake(version)` gives the result of `initialize`.
  throw new Error("TODO 3");
});

describe("Lists", () => {
  // TODO 4: Test the rules about lists: pages, cursors, each tool, and changes.
  // They hold for the whole list of tools. The tool `install` changes that list, and `exchange`
  // returns notifications as well as responses.
  throw new Error("TODO 4");
});

describe("Calls", () => {
  // TODO 5: Test the rules about tools and prompts: results, failures and refusals.
  // The brief says which failures are results with `isError`, which are JSON-RPC errors, and which
  // may be either. Servers may word their text blocks in any way.
  throw new Error("TODO 5");
});

describe("Long calls", () => {
  // TODO 6: Test the rules about `backup`: progress, and cancellation.
  // It keeps running until the server has read all messages of the same `exchange`. A request asks
  // for progress with `params._meta.progressToken`.
  throw new Error("TODO 6");
});
