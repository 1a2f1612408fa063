// Your tests. The brief lists what a correct server promises, and what it is free to vary.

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
  // TODO 1: Test the promises about messages: notifications, ids, methods and params.
  // Write one small `test` per promise, since a false alarm voids all that its test has caught.
  // `server.ask` chooses the id and always sends params. To decide those yourself, use
  // `server.exchange(request(...))`, and pick the answers out with `responses`.
  throw new Error("TODO 1");
});

describe("Framing", () => {
  // TODO 2: Test the promises about lines: what is on stdout, and what bad input does.
  // `exchange` leaves out lines that are no JSON, so look at `server.lines`. A stray line may come
  // from just one path through the server: take it through a list, a tool, a prompt and an error.
  throw new Error("TODO 2");
});

describe("Handshake", () => {
  // TODO 3: Test the promises about the handshake: the version, and the capabilities.
  // `server.handshake(version)` gives the result of `initialize`.
  throw new Error("TODO 3");
});

describe("Lists", () => {
  // TODO 4: Test the promises about lists: pages, cursors, each tool, and changes.
  // A bad tool may be on any page. To see a change announced, send the `install` call with
  // `exchange`. Whether it must be announced, or must not, depends on what the server declared.
  throw new Error("TODO 4");
});

describe("Calls", () => {
  // TODO 5: Test the promises about tools and prompts: results, failures and refusals.
  // Mind which failures are results with `isError`, which are JSON-RPC errors, and which may be
  // either. The wording of a text block is free, so assert nothing about it.
  throw new Error("TODO 5");
});

describe("Long calls", () => {
  // TODO 6: Test the promises about `backup`: progress, and cancellation.
  // It finishes only after all that you sent with it has been read. So a cancellation in the same
  // `exchange` finds it running. A progress token goes in `params._meta.progressToken`:
  // call it with one, and without.
  throw new Error("TODO 6");
});
