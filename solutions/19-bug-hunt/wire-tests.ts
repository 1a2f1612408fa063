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
  // #region TODO 1: Test the rules about messages: notifications, ids, methods and params.
  // Write one small `test` per rule, because a test that fails on a correct server catches nothing.
  // `server.ask` chooses the id and always sends params. `server.exchange` sends exactly what you
  // give it, and `request`, `notification` and `responses` help with that.
  test("no notification is answered, known or not", async (server) => {
    await server.handshake();
    const messages = await server.exchange(
      notification("notifications/roots/list_changed"),
      notification("notifications/never_heard_of"),
      // A dead server would be silent too, so end with something that must be answered.
      request(1, "ping"),
    );
    assert.deepEqual(idsAnswered(messages), [1]);
  });

  for (const id of [0, "seven"]) {
    test(`a request with the id ${id} is served under that id`, async (server) => {
      await server.handshake();
      const [response] = responses(await server.exchange(request(id, "ping")));
      assert.equal(response?.id, id);
      assert.ok(response.result);
    });
  }

  test("an unknown method gets -32601", async (server) => {
    await server.handshake();
    assert.equal((await server.ask("no/such_method")).error?.code, -32601);
  });

  test("a list can be asked for without params", async (server) => {
    await server.handshake();
    const [response] = responses(await server.exchange(request(1, "tools/list")));
    assert.ok(response?.result);
  });

  function idsAnswered(messages: Json[]): unknown[] {
    return responses(messages).map(({ id }) => id);
  }
  // #endregion
});

describe("Framing", () => {
  // #region TODO 2: Test the rules about lines: what is on stdout, and what bad input does.
  // They hold whatever the server is asked to do. `server.lines` has all that it wrote, and
  // `exchange` returns only the lines that are JSON objects.
  test("every line is one JSON-RPC message", async (server) => {
    await server.handshake();
    await server.ask("tools/list");
    await server.call("divide", { a: 6, b: 3 });
    await server.ask("prompts/get", { name: "greet", arguments: { name: "Ada" } });
    await server.ask("no/such_method");
    for (const line of server.lines) assert.equal(JSON.parse(line).jsonrpc, "2.0");
  });

  test("the server outlives a line that is not JSON", async (server) => {
    await server.handshake();
    // Whether that line is answered is the server's choice. What matters is the next one.
    await server.exchange("{ not json");
    assert.ok((await server.ask("ping"))?.result);
  });
  // #endregion
});

describe("Handshake", () => {
  // #region TODO 3: Test the rules about the handshake: the version, and the capabilities.
  // `server.handshake(version)` gives the result of `initialize`.
  test("an older version that the server speaks is agreed to", async (server) => {
    assert.equal((await server.handshake("2025-06-18")).protocolVersion, "2025-06-18");
  });

  test("whatever is served is declared", async (server) => {
    const { capabilities } = await server.handshake();
    for (const feature of ["tools", "prompts"]) {
      const { result } = await server.ask(`${feature}/list`);
      if (result) assert.ok(capabilities[feature], `${feature} are served, but not declared`);
    }
  });
  // #endregion
});

describe("Lists", () => {
  // #region TODO 4: Test the rules about lists: pages, cursors, each tool, and changes.
  // They hold for the whole list of tools. The tool `install` changes that list, and `exchange`
  // returns notifications as well as responses.
  test("the last page leaves nextCursor out", async (server) => {
    await server.handshake();
    assert.equal((await toolPages(server)).at(-1).nextCursor, undefined);
  });

  test("a cursor that was never given out gets -32602", async (server) => {
    await server.handshake();
    assert.equal((await server.ask("tools/list", { cursor: "made up" })).error?.code, -32602);
  });

  test("every tool has a safe name and an object schema", async (server) => {
    await server.handshake();
    for (const tool of (await toolPages(server)).flatMap((page) => page.tools)) {
      assert.match(tool.name, /^[\w.-]{1,128}$/);
      assert.equal(tool.inputSchema.type, "object");
    }
  });

  test("a change is announced if, and only if, listChanged was declared", async (server) => {
    const { capabilities } = await server.handshake();
    const messages = await server.exchange(
      request(1, "tools/call", { name: "install", arguments: { name: "extra" } }),
    );
    const isAnnounced = messages.some(
      ({ method }) => method === "notifications/tools/list_changed",
    );
    assert.equal(isAnnounced, capabilities.tools.listChanged === true);
  });

  async function toolPages(server: Probe, cursor?: string): Promise<Json[]> {
    const { result } = await server.ask("tools/list", { cursor });
    const hasMore = typeof result.nextCursor === "string";
    return [result, ...(hasMore ? await toolPages(server, result.nextCursor) : [])];
  }
  // #endregion
});

describe("Calls", () => {
  // #region TODO 5: Test the rules about tools and prompts: results, failures and refusals.
  // The brief says which failures are results with `isError`, which are JSON-RPC errors, and which
  // may be either. Servers may word their text blocks in any way.
  test("a tool with an outputSchema returns structured data, and content too", async (server) => {
    await server.handshake();
    const { result } = await server.call("divide", { a: 6, b: 3 });
    assert.equal(result.structuredContent?.quotient, 2);
    assert.ok(Array.isArray(result.content));
  });

  test("a tool's own failure is a result with isError", async (server) => {
    await server.handshake();
    assert.equal((await server.call("divide", { a: 1, b: 0 })).result?.isError, true);
  });

  test("an unknown tool gets -32602", async (server) => {
    await server.handshake();
    assert.equal((await server.call("no_such_tool")).error?.code, -32602);
  });

  test("arguments that break the schema are refused, in either way", async (server) => {
    await server.handshake();
    const { result, error } = await server.call("divide", { a: "6", b: 3 });
    assert.ok(result?.isError || error?.code === -32602);
  });

  test("read_note stays in its folder", async (server) => {
    await server.handshake();
    const isRefused = async (path: string) =>
      (await server.call("read_note", { path })).result.isError === true;
    assert.equal(await isRefused("/srv/notes/todo.txt"), false);
    // As strings, both of these start with "/srv/notes".
    assert.equal(await isRefused("/srv/notes/../keys.txt"), true);
    assert.equal(await isRefused("/srv/notes-private/diary.txt"), true);
  });

  test("a prompt's messages hold typed content", async (server) => {
    await server.handshake();
    const { result } = await server.ask("prompts/get", {
      name: "greet",
      arguments: { name: "Ada" },
    });
    for (const { content } of result.messages) assert.equal(typeof content.type, "string");
  });
  // #endregion
});

describe("Long calls", () => {
  // #region TODO 6: Test the rules about `backup`: progress, and cancellation.
  // It keeps running until the server has read all messages of the same `exchange`. A request asks
  // for progress with `params._meta.progressToken`.
  const backup = (_meta?: object) => request(1, "tools/call", { name: "backup", _meta });
  const cancel = (requestId: number) => notification("notifications/cancelled", { requestId });
  const isProgress = ({ method }: Json) => method === "notifications/progress";

  test("there is no progress unless it was asked for", async (server) => {
    await server.handshake();
    assert.deepEqual((await server.exchange(backup())).filter(isProgress), []);
  });

  test("progress comes under the request's own token", async (server) => {
    await server.handshake();
    const reports = (await server.exchange(backup({ progressToken: "own" }))).filter(isProgress);
    for (const { params } of reports) assert.equal(params.progressToken, "own");
  });

  test("progress stops with the response", async (server) => {
    await server.handshake();
    const messages = await server.exchange(backup({ progressToken: "mine" }));
    const end = messages.indexOf(responses(messages)[0]);
    assert.deepEqual(messages.slice(end).filter(isProgress), []);
  });

  test("a cancelled call is not answered", async (server) => {
    await server.handshake();
    assert.deepEqual(responses(await server.exchange(backup(), cancel(1))), []);
    assert.ok((await server.ask("ping"))?.result);
  });

  test("a cancellation that comes too late does no harm", async (server) => {
    await server.handshake();
    await server.exchange(backup());
    await server.exchange(cancel(1));
    assert.ok((await server.ask("ping"))?.result);
  });
  // #endregion
});
