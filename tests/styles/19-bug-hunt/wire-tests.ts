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

const GOOD: [string, object][] = [
  ["divide", { a: 1, b: 2 }],
  ["read_note", { path: "/srv/notes/todo.txt" }],
  ["install", { name: "extra" }],
  ["backup", {}],
];
const FAILING: [string, object][] = [
  ["divide", { a: 1, b: 0 }],
  ["read_note", { path: "/srv/keys.txt" }],
];

function greeted(name: string, run: (server: Probe) => Promise<unknown>): void {
  test(name, (server) => server.handshake().then(() => run(server)));
}

async function allTools(server: Probe, cursor?: string): Promise<Json[]> {
  const { result } = await server.ask("tools/list", { cursor });
  if (!("nextCursor" in result)) return result.tools;
  assert.equal(typeof result.nextCursor, "string");
  return [...result.tools, ...(await allTools(server, result.nextCursor))];
}

describe("Messages", () => {
  for (const method of [
    "notifications/initialized",
    "notifications/nonsense",
    "notifications/cancelled",
    "notifications/roots/list_changed",
    "ping",
    "tools/list",
  ]) {
    greeted(`silence after ${method}`, async (server) => {
      assert.deepEqual(
        responses(await server.exchange(notification(method, { requestId: 77 }))),
        [],
      );
    });
  }
  greeted("ids come back", async (server) => {
    for (const id of [0, -4, 7, "7", "", "abc", 2 ** 40, Number.MAX_SAFE_INTEGER]) {
      const good = responses(await server.exchange(request(id, "ping")));
      assert.deepEqual(
        good.map((each) => [each.id, "result" in each]),
        [[id, true]],
      );
    }
  });
  greeted("ids come back on errors", async (server) => {
    for (const id of [0, "", "8", 9]) {
      const bad = responses(await server.exchange(request(id, "no/such")));
      assert.deepEqual(
        bad.map((each) => each.id),
        [id],
      );
    }
  });
  greeted("unknown methods", async (server) => {
    for (const method of ["nope", "tools/nope", "constructor", "toString"]) {
      assert.equal((await server.ask(method))?.error?.code, -32601);
    }
  });
  greeted("lists without params", async (server) => {
    for (const method of ["tools/list", "prompts/list"]) {
      assert.ok(responses(await server.exchange(request(method, method)))[0]?.result);
    }
  });
});

describe("Framing", () => {
  greeted("stdout is clean", async (server) => {
    await allTools(server);
    await server.ask("prompts/list");
    await server.ask("prompts/get", { name: "greet", arguments: { name: "a\nb" } });
    await server.ask("nope");
    for (const [name, args] of [...GOOD, ...FAILING]) await server.call(name, args);
    await server.exchange("{oops");
    for (const line of server.lines) {
      const message = JSON.parse(line);
      assert.equal(message.jsonrpc, "2.0");
      assert.equal(["method", "result", "error"].filter((key) => key in message).length, 1);
    }
  });
  greeted("survives junk", async (server) => {
    await server.exchange("{oops");
    assert.ok((await server.ask("ping"))?.result);
  });
});

describe("Handshake", () => {
  for (const version of ["2025-06-18", "2025-11-25"]) {
    test(`agrees to ${version}`, async (server) => {
      assert.equal((await server.handshake(version)).protocolVersion, version);
    });
  }
  test("declares what it serves", async (server) => {
    const { capabilities } = await server.handshake();
    for (const feature of ["tools", "prompts", "resources"]) {
      if ((await server.ask(`${feature}/list`))?.result) assert.ok(capabilities[feature]);
    }
  });
});

describe("Lists", () => {
  greeted("cursors are strings", allTools);
  greeted("made-up cursor", async (server) => {
    assert.equal((await server.ask("tools/list", { cursor: "?made up?" }))?.error?.code, -32602);
  });
  greeted("schemas", async (server) => {
    for (const tool of await allTools(server)) assert.equal(tool.inputSchema.type, "object");
  });
  greeted("names", async (server) => {
    for (const tool of await allTools(server)) assert.match(tool.name, /^[\w.-]{1,128}$/);
  });
  test("announces iff declared", async (server) => {
    const { capabilities } = await server.handshake();
    const heard = await server.exchange(
      request(1, "tools/call", { name: "install", arguments: { name: "fresh" } }),
    );
    assert.equal(
      heard.some((each) => each.method === "notifications/tools/list_changed"),
      Boolean(capabilities.tools?.listChanged),
    );
  });
});

describe("Calls", () => {
  greeted("content", async (server) => {
    for (const [name, args] of GOOD)
      assert.ok(Array.isArray((await server.call(name, args)).result.content));
  });
  greeted("structured", async (server) => {
    for (const a of [6, 0])
      assert.equal(
        (await server.call("divide", { a, b: 3 })).result.structuredContent.quotient,
        a / 3,
      );
  });
  greeted("failures", async (server) => {
    for (const [name, args] of FAILING) {
      const { result } = await server.call(name, args);
      assert.ok(result.isError === true && Array.isArray(result.content));
    }
  });
  greeted("unknown tool", async (server) => {
    assert.equal((await server.call("nothing_here"))?.error?.code, -32602);
  });
  greeted("bad arguments", async (server) => {
    for (const args of [{ a: "6", b: 3 }, { a: 6, b: "3" }, { a: 6 }, { a: null, b: true }]) {
      const answer = await server.call("divide", args);
      assert.ok(answer.result?.isError || answer.error?.code === -32602);
    }
  });
  greeted("stays home", async (server) => {
    for (const path of [
      "/srv/notes/../keys.txt",
      "/srv/notes-private/diary.txt",
      "/srv/keys.txt",
    ]) {
      assert.ok((await server.call("read_note", { path })).result.isError);
    }
  });
  greeted("prompt blocks", async (server) => {
    const { result } = await server.ask("prompts/get", {
      name: "greet",
      arguments: { name: "Bo" },
    });
    for (const { content } of result.messages) assert.equal(typeof content.type, "string");
  });
});

describe("Long calls", () => {
  const backup = (progressToken?: string | number) =>
    request(5, "tools/call", { name: "backup", arguments: {}, _meta: { progressToken } });
  const cancel = (requestId: number) => notification("notifications/cancelled", { requestId });
  for (const token of [undefined, "t", 0, 12]) {
    greeted(`progress under ${token}`, async (server) => {
      let over = false;
      for (const each of await server.exchange(backup(token))) {
        if (each.method === undefined) over = true;
        if (each.method !== "notifications/progress") continue;
        assert.ok(!over && token !== undefined && each.params.progressToken === token);
      }
    });
  }
  greeted("cancelled", async (server) => {
    assert.deepEqual(responses(await server.exchange(backup(), cancel(5))), []);
  });
  greeted("stray cancel", async (server) => {
    assert.ok(responses(await server.exchange(backup(), cancel(6)))[0]?.result);
    await server.exchange(cancel(5));
    assert.ok((await server.ask("ping"))?.result);
  });
});
