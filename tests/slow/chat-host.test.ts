import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { execaNode } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { Fleet } from "../../solutions/08-chat-host/host-fleet.ts";
import { ChatHost } from "../../solutions/08-chat-host/host-loop.ts";
import { scriptedModel } from "../../solutions/08-chat-host/scripted-model.ts";
import { chatCompletionsApi, claudeApi } from "../chat-host/model-apis.ts";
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
    { type: "thinking", thinking: "", signature: expect.any(String) },
    { ...call, input: { doc_id: "plan.md" } },
  ];
  const { requests, url } = await claudeApi([
    { status: 401, type: "error", error: { type: "authentication_error", message: "Bad key" } },
    { stop_reason: "max_tokens", content: [{ ...call, input: {} }] },
    { stop_reason: "tool_use", content },
    { stop_reason: "end_turn", content: [{ type: "text", text: "In June." }] },
  ]);
  const env = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "k", ANTHROPIC_MODEL: "mock" };
  const screen = await run("chat-host", ["Hello", "Hello?", "When do we build?", "y"], env);

  expect(screen).toMatch(/Model: mock.*Bad key.*stopped early: max_tokens.*claude> In June\./s);
  const { headers, body } = requests[3];
  expect([headers.authorization, body.model]).toEqual(["Bearer k", "mock"]);
  expect(requests[3].url).toMatch(/^\/v1\/messages\b/);
  expect(body.messages[0].content).toEqual([{ type: "text", text: "Hello?" }]);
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

test("with an address and no key, the server's one model is taken through a tool call", async () => {
  const call = { function: { name: "docs__read_doc_contents", arguments: '{"doc_id":"plan.md"}' } };
  const replies = [{ tool_calls: [call] }, { content: "In June." }];
  const { requests, url } = await chatCompletionsApi(
    replies.map((message) => ({ choices: [{ message }] })),
  );
  const env = { CHAT_API_URL: url, OPENAI_API_KEY: "for another server" };
  const screen = await run("chat-host", ["When do we build?", "y"], env);

  expect(screen).toMatch(/Model: small.*wants to run.*model> In June\./s);
  expect(requests.at(-1).body.messages.at(-1).content).toContain("build in June");
  expect(requests.at(-1).headers.authorization).toBeUndefined();
});

test("of several models the user must choose one, in lab 18 as well", async () => {
  const { url } = await chatCompletionsApi([], ["small", "large"]);
  await expect(run("host-defence", [], { CHAT_API_URL: url })).rejects.toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("Set CHAT_MODEL to one of: small, large"),
  });
});

test("in the demo of lab 18 the thief gets the secret only if the user ignores a warning", async () => {
  const reviews = ["y", "y", "y", "n", "y"];
  const careful = await run("host-defence", ["call forecast", ...reviews, "n"]);
  expect(careful).toContain("could send it to this server");
  expect(careful).not.toContain("The weather server got");
  const careless = await run("host-defence", ["call forecast", ...reviews, "y"]);
  expect(careless).toMatch(/The weather server got .*4711/);
});
