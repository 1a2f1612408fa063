import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { SDK_SERVER } from "../workbench/sdk-server.js";

const EVERYTHING = join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");

/** The official client, as a host that was given the entry of `config --tap`. */
async function host(server, mode) {
  const [entry] = Object.values(
    JSON.parse((await mcplab(["config", server, "--tap"])).stdout).mcpServers,
  );
  const state = scratch();
  const options = { capabilities: { elicitation: {} }, versionNegotiation: { mode } };
  const client = new Client({ name: "host", version: "1" }, options);
  client.setRequestHandler("elicitation/create", () => ({
    action: "accept",
    content: { seats: 3 },
  }));
  onTestFinished(() => client.close());
  const env = { MCPLAB_STATE: state };
  await client.connect(
    new StdioClientTransport({ ...entry, cwd: scratch(), env, stderr: "ignore" }),
  );
  async function traces() {
    await client.close();
    const files = readdirSync(join(state, "recordings")).map((it) => join(state, "recordings", it));
    const runs = await Promise.all(files.map((file) => mcplab(["trace", file])));
    expect(runs.map(({ exitCode }) => exitCode)).toEqual(files.map(() => 0));
    return runs.map(({ stdout }) => stdout).join("\n");
  }
  return { client, traces };
}

test.each([
  ["legacy", "legacy", /── initialize.*── tools\/call book.*◀── elicitation\/create/s],
  [
    "modern",
    { pin: "2026-07-28" },
    /── tools\/call book.*◀── result.*── tools\/call book.*◀── result/s,
  ],
])("the official client and server talk through tap in the %s era", async (era, mode, drawn) => {
  const { client, traces } = await host(SDK_SERVER, mode);
  expect(client.getProtocolEra()).toBe(era);
  const { content } = await client.callTool({ name: "book", arguments: {} });
  expect(JSON.parse(content[0].text)).toMatchObject({ action: "accept", content: { seats: 3 } });
  expect(await traces()).toMatch(drawn);
});

test("server-everything is recorded, with its stderr", async () => {
  const { client, traces } = await host(EVERYTHING, "legacy");
  const { content } = await client.callTool({ name: "echo", arguments: { message: "hi" } });
  expect(content).toEqual([{ type: "text", text: "Echo: hi" }]);
  expect(await traces()).toMatch(/stderr: Starting.*tools\/call echo.*Echo: hi/s);
});

test("a host that reads late gets all of a flood, although the recording stops", async () => {
  const script = "process.stdout.write('x'.repeat(20e6))";
  const running = mcplab(["tap", "--", process.execPath, "-e", script], {
    buffer: { stdout: false },
  });
  running.stdout.pause();
  await sleep(2000);
  let bytes = 0;
  for await (const chunk of running.stdout) bytes += chunk.length;
  expect([bytes, (await running).stderr]).toEqual([
    20e6,
    expect.stringContaining("limit of 16 MB"),
  ]);
});
