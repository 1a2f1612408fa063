import { describe, expect, test } from "vitest";
import { claude } from "../../solutions/08-chat-host/claude.ts";
import { recovering } from "../../solutions/08-chat-host/recovery.ts";
import { CONTEXT, claudeApi } from "./model-apis.ts";
import { hostOn, PICTURE, words } from "./support.ts";

const THOUGHT = { type: "thinking", thinking: "" };
const says = (text) => ({ stop_reason: "end_turn", content: [THOUGHT, words(text)] });
const LOOKS = {
  stop_reason: "tool_use",
  content: [THOUGHT, { type: "tool_use", id: "t1", name: "s__look", input: {} }],
};
const OVERLOADED = { status: 529, error: { type: "overloaded_error", message: "Overloaded" } };

async function chatWith(replies, server, { model = "mock", wrap = (it) => it } = {}) {
  const { url, requests } = await claudeApi(replies);
  const host = hostOn(wrap(claude({ apiKey: "k", model, baseURL: url })), server);
  return { ...host, requests, last: () => requests.at(-1).body };
}

describe("the API accepts", () => {
  test("a conversation whose tools have changed", async () => {
    const server = {};
    const { send, last } = await chatWith([says("One."), says("Two.")], server);
    await send("Hello");
    server.tools = [{ name: "new", inputSchema: { type: "object" } }];
    expect(await send("And now?")).toBe("Two.");
    expect(last().tools.map(({ name }) => name)).toEqual(["s__new"]);
  });

  test("a model that does not think", async () => {
    const plain = { stop_reason: "end_turn", content: [words("Hi.")] };
    const { send } = await chatWith([plain, plain], {}, { model: "claude-haiku-4-5" });
    expect([await send("Hello"), await send("Hello")]).toEqual(["Hi.", "Hi."]);
  });

  test.each([
    ["is empty", [], /failed/],
    ["is blank", [words(" \n")], /failed/],
    ["holds an image", [words("No button."), PICTURE], /No button.*image\/png/],
  ])("a failed result that %s", async (_, content, told) => {
    const result = { content, isError: true };
    const { send, last } = await chatWith([LOOKS, says("Sorry.")], { result });
    expect(await send("Look")).toBe("Sorry.");
    const [block] = last().messages.at(-1).content;
    expect(block.is_error).toBe(true);
    expect(JSON.stringify(block.content)).toMatch(told);
  });

  test("an image in a result that did not fail", async () => {
    const { send, last } = await chatWith([LOOKS, says("A cat.")], {
      result: { content: [PICTURE] },
    });
    await send("Look");
    expect(last().messages.at(-1).content[0].content).toMatchObject([{ source: { data: "AAAA" } }]);
  });

  test.each(["anyOf", "oneOf", "allOf"])("%s at the root of a schema", async (keyword) => {
    const branches = ["id", "url"].map((name) => ({
      properties: { [name]: { type: "string" } },
      required: [name],
    }));
    const tools = [{ name: "look", inputSchema: { type: "object", [keyword]: branches } }];
    const { send, last } = await chatWith([says("Hi.")], { tools });
    expect(await send("Hello")).toBe("Hi.");
    const [{ input_schema, description }] = last().tools;
    expect(Object.keys(input_schema.properties)).toEqual(["id", "url"]);
    expect(description).toContain(JSON.stringify({ [keyword]: branches }));
  });

  test("a prompt that ends in an assistant message, and sees it unchanged later", async () => {
    const prompt = [
      { role: "user", content: words("Review this.") },
      { role: "assistant", content: words("I will start with the title.") },
    ];
    const { send, requests, last } = await chatWith([says("Fine."), says("Bye.")], { prompt });
    expect([await send("/go"), await send("Thanks")]).toEqual(["Fine.", "Bye."]);
    const { messages } = requests[0].body;
    expect(messages[1]).toEqual({ role: "assistant", content: [prompt[1].content] });
    expect(last().messages.slice(0, messages.length)).toEqual(messages);
  });

  test.each([[[]], [[words("\n")]]])(
    "a conversation after its own reply of %j",
    async (content) => {
      const { send } = await chatWith([{ stop_reason: "end_turn", content }, says("Here.")]);
      await send("Hello");
      expect(await send("Hello?")).toBe("Here.");
    },
  );
});

describe("the chat goes on after", () => {
  async function recoveringChat(replies, server) {
    const notes = [];
    const wrap = (model) => recovering(model, (note) => notes.push(note));
    const chat = await chatWith(replies, server, { wrap });
    return { ...chat, notes, sent: () => JSON.stringify(chat.last().messages) };
  }

  test("a line that is too long, and keeps what came before it", async () => {
    const { send, sent } = await recoveringChat([says("One."), says("Two.")]);
    await send("First");
    await expect(send("x".repeat(CONTEXT))).rejects.toThrow("prompt is too long");
    expect(await send("Second")).toBe("Two.");
    expect(sent()).toMatch(/First.*One\..*Second/);
  });

  test("a result that is too long, and tells the model and the user", async () => {
    const result = { content: [words("x".repeat(CONTEXT))] };
    const chat = await recoveringChat([LOOKS, says("Too big."), says("Bye.")], { result });
    expect([await chat.send("Look"), await chat.send("Thanks")]).toEqual(["Too big.", "Bye."]);
    expect(chat.sent()).toMatch(/could not be sent.*too long/);
    expect(chat.notes).toEqual([expect.stringMatching(/result.*too long/s)]);
    expect(chat.calls).toHaveLength(1);
  });

  test("an outage, and never sends the line that failed", async () => {
    const { send, sent } = await recoveringChat([OVERLOADED, says("Hi.")]);
    await expect(send("Delete it all")).rejects.toThrow("Overloaded");
    expect(await send("Hello")).toBe("Hi.");
    expect(sent()).not.toContain("Delete");
  });

  test("an outage that follows a call, and keeps the result", async () => {
    const { send, sent } = await recoveringChat([LOOKS, OVERLOADED, says("Done.")]);
    await expect(send("Look")).rejects.toThrow("Overloaded");
    expect(await send("Well?")).toBe("Done.");
    expect(sent()).toMatch(/Look.*Seen\..*Well\?/);
  });

  test("the context is full, without the earlier lines", async () => {
    const { send, sent, notes } = await recoveringChat(["One.", "Two.", "Three."].map(says));
    await send("a".repeat(CONTEXT * 0.6));
    expect([await send("b".repeat(CONTEXT * 0.6)), await send("c")]).toEqual(["Two.", "Three."]);
    expect(sent()).toMatch(/bbb.*Two\./);
    expect(sent()).not.toContain("aaa");
    expect(notes).toEqual([expect.stringContaining("earlier")]);
  });

  test("a tool that the API refuses, with the other tools, until it is mended", async () => {
    const tool = (name, key) => ({
      name,
      inputSchema: { type: "object", properties: { [key]: {} } },
    });
    const server = { tools: [tool("a", "$filter"), tool("b", "id"), tool("c", "ids[]")] };
    const { send, last, notes } = await recoveringChat(["1", "2", "3"].map(says), server);
    expect([await send("Hello"), await send("Hello")]).toEqual(["1", "2"]);
    expect(last().tools.map(({ name }) => name)).toEqual(["s__b"]);
    expect(notes).toEqual([expect.stringContaining("s__a"), expect.stringContaining("s__c")]);
    server.tools[0] = tool("a", "filter");
    await send("Hello");
    expect(last().tools.map(({ name }) => name)).toEqual(["s__a", "s__b"]);
  });
});
