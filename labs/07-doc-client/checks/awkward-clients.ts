import {
  brief,
  type Check,
  deferred,
  exactly,
  type JsonObject,
  ScriptedServer,
  show,
  someTool,
  type Tester,
  textOf,
  textResult,
} from "../../../grader/author.ts";
import { connected } from "./connected.ts";
import type * as Harness from "./harness.ts";

async function watched(t: Tester, name: string, speaks: "legacy" | "both") {
  const tools = [someTool(t)];
  const release = deferred();
  const call = async ({ name }: JsonObject) => {
    if (name === "slow") await release.value;
    return textResult(textOf(name));
  };
  const side = {
    tools,
    release,
    heard: 0,
    ...(await connected(t, { speaks, name, tools, on: { "tools/call": call } })),
  };
  await side.client.watchTools(() => void side.heard++);
  return side;
}

async function tryTwoClients(t: Tester): Promise<void> {
  const [a, b] = [await watched(t, "server A", "legacy"), await watched(t, "server B", "both")];
  await t.awkward("two clients side by side", async () => {
    t.about = "1";
    for (const { client, tools } of [a, b])
      t.match(await client.listTools(), tools, "What listTools returned");
    t.about = "7";
    for (const { server } of [a, b, b]) server.announce("tools");
    await t.settle();
    t.match([a.heard, b.heard], [1, 2], "The number of changes that each client has heard");
  });
  await t.awkward("a call that overtakes another", async () => {
    t.about = "2 callTool";
    const slow = b.client.callTool("slow");
    const quick = b.client.callTool("quick");
    await t.settle();
    b.release.put();
    const answers = await Promise.all([slow, quick]);
    t.match(answers, ["slow", "quick"].map(textResult), "What the two calls returned");
  });
  await t.awkward("closing one of two clients that watch their tools", async () => {
    t.about = "8 close";
    await b.client.close();
    t.match([a.server.closed, b.server.closed], [false, true], "Which connections are closed");
    await a.client.close();
    t.assert(a.server.closed, "close() finished, but the transport is still open.");
  });

  t.about = "8 withClient";
  const harness = t.harness<typeof Harness>();
  const lend = async (run: (server: ScriptedServer) => Promise<unknown>, wanted: unknown) => {
    const server = new ScriptedServer(t, { speaks: "both" });
    t.match(await run(server), exactly(wanted), "What withClient passed on");
    t.assert(server.closed, "withClient finished, but left the connection open.");
  };
  for (const value of [0, null]) {
    await t.awkward(`work that returns ${value}`, () =>
      lend(({ connection }) => harness.lend(connection, async () => value), value),
    );
  }
  for (const value of [null, { code: 7 }]) {
    await t.awkward(`work that is not async, and throws ${show(value)}`, () =>
      lend(({ connection }) => harness.lendToFaultyWork(connection, value), "the same error"),
    );
  }
}

export const awkwardClients: Check = {
  id: "awkward-clients",
  title: "Clients share nothing, and withClient takes any work",
  category: "lifecycle",
  points: 1,
  about: "1",
  awkward: true,
  rule: brief("A DocClient is one connection. The work's result or error goes to the caller."),
  nudge: "Is anything static, or kept outside the class? Can work throw before it has a Promise?",
  outline:
    "Make a new SDK Client in each `connect`. Call `work` inside `try`, and close in `finally`.",
  run: tryTwoClients,
};
