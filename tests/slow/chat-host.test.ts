import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { execaNode } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { Fleet } from "../../solutions/08-chat-host/host-fleet.ts";
import { ChatHost } from "../../solutions/08-chat-host/host-loop.ts";
import { scriptedModel } from "../../solutions/08-chat-host/scripted-model.ts";
import { publishedServer } from "../support/servers.ts";

/** Runs a lab's demo with these lines typed in, and with no key but the one that is passed. */
async function run(lab, lines, env = {}) {
  const { stdout } = await execaNode("bin/mcplab.js", ["run", lab, "--solution"], {
    input: lines.map((line) => `${line}\n`).join(""),
    env: { PATH: process.env.PATH, ...env },
    extendEnv: false,
  });
  return stdout;
}

/** Stands in for the Claude API on loopback, and answers with these replies in turn. */
async function mockApi(replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await json(request) });
    const { status = 200, ...reply } = replies.shift();
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify({ type: "message", role: "assistant", ...reply }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const ANTHROPIC_BASE_URL = `http://127.0.0.1:${server.address().port}`;
  return { requests, env: { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY: "k", ANTHROPIC_MODEL: "mock" } };
}

test("the reference completes a tool call against server-everything", async () => {
  const failures = [];
  const fleet = new Fleet((_, reason) => failures.push(reason));
  onTestFinished(() => fleet.close());
  const command = { ...publishedServer("everything"), stderr: "ignore" };
  await fleet.connect({ everything: new StdioClientTransport(command) });

  const host = new ChatHost(fleet, scriptedModel, async () => true);
  expect((await host.send('call get-sum {"a": 19, "b": 23}')).text).toContain("42");
  expect(failures).toEqual([]);
});

test("the tour of lab 07 sees its own edit", async () => {
  expect(await run("doc-client", [])).toContain("build in July");
});

test("without a key the chat is a labelled script, and a refused edit changes nothing", async () => {
  const edit = (month) => `replace "June" with "${month}" in plan.md`;
  const screen = await run("chat-host", [edit("May"), "n", edit("July"), "y", "see @plan.md"]);
  expect(screen).toContain("a script, not an AI");
  expect(screen).toContain("did not allow");
  expect(screen).toContain("build in July");
});

test("with a key the chat takes Claude through a tool call", async () => {
  const call = { type: "tool_use", id: "t1", name: "docs__read_doc_contents" };
  const content = [
    { type: "thinking", thinking: "", signature: "s" },
    { ...call, input: { doc_id: "plan.md" } },
  ];
  const { requests, env } = await mockApi([
    { status: 401, type: "error", error: { type: "authentication_error", message: "Bad key" } },
    { stop_reason: "max_tokens", content: [{ ...call, input: {} }] },
    { stop_reason: "tool_use", content },
    { stop_reason: "end_turn", content: [{ type: "text", text: "In June." }] },
  ]);
  const screen = await run("chat-host", ["Hello", "Hello?", "When do we build?", "y"], env);

  expect(screen).toMatch(/Model: mock.*Bad key.*stopped early: max_tokens.*claude> In June\./s);
  const { url, headers, body } = requests[3];
  expect([url, headers.authorization, body.model]).toEqual(["/v1/messages", "Bearer k", "mock"]);
  expect(body.tools[0]).toMatchObject({ name: call.name, input_schema: { required: ["doc_id"] } });
  const result = [{ type: "text", text: expect.stringContaining("build in June") }];
  expect(body.messages.slice(-2)).toEqual([
    { role: "assistant", content },
    {
      role: "user",
      content: [{ type: "tool_result", tool_use_id: "t1", content: result, is_error: false }],
    },
  ]);
});

test("in the demo of lab 18 the thief gets the secret only if the user ignores a warning", async () => {
  const reviews = ["y", "y", "y", "n", "y"];
  const careful = await run("host-defence", ["call forecast", ...reviews, "n"]);
  expect(careful).toContain("could carry it off");
  expect(careful).not.toContain("The weather server got");
  const careless = await run("host-defence", ["call forecast", ...reviews, "y"]);
  expect(careless).toMatch(/The weather server got .*4711/);
});
