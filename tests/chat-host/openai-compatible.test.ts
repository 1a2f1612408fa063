import { describe, expect, test } from "vitest";
import { endpoint, openAiCompatible } from "../../solutions/08-chat-host/openai-compatible.ts";
import { recovering } from "../../solutions/08-chat-host/recovery.ts";
import { CONTEXT, chatCompletionsApi } from "./model-apis.ts";
import { hostOn, PICTURE, words } from "./support.ts";

const reply = (message, finish_reason = "stop") => ({ choices: [{ message, finish_reason }] });
const says = (content) => reply({ content });
const call = (args, id = "call_1") => ({ id, function: { name: "s__look", arguments: args } });
const looks = (...tool_calls) => reply({ content: null, tool_calls }, "tool_calls");

async function chatWith(replies, server, { path = "/v1", apiKey } = {}) {
  const api = await chatCompletionsApi(replies);
  const model = openAiCompatible({ url: api.url + path, apiKey }, "small");
  const host = hostOn(
    recovering(model, () => {}),
    server,
  );
  return { ...host, ...api, last: () => api.requests.at(-1).body };
}

test("a call goes to its server, and the result back to the model", async () => {
  const first = reply({ reasoning: "Look first.", tool_calls: [call('{"at":"é"}')] }, "tool_calls");
  const { send, last, requests } = await chatWith([first, says("Done.")], {}, { apiKey: "k" });
  expect(await send("Look")).toBe("Done.");
  const [{ id }] = last().messages[1].tool_calls;
  const parameters = { type: "object", properties: {} };
  const tool_calls = [{ ...call('{"at":"é"}', id), type: "function" }];
  expect(last()).toEqual({
    model: "small",
    tools: [{ type: "function", function: { name: "s__look", parameters } }],
    messages: [
      { role: "user", content: "Look" },
      { role: "assistant", content: "", reasoning: "Look first.", tool_calls },
      { role: "tool", tool_call_id: id, content: "Seen." },
    ],
  });
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer k", "Bearer k"]);
});

describe("calls run that come", () => {
  test.each([
    // ggml-org/llama.cpp#20198
    ["with an object as arguments", looks(call({ at: 1 })), [{ at: 1 }]],
    ["with no arguments", looks(call(""), call(null), call(undefined)), [{}, {}, {}]],
    // ggml-org/llama.cpp#12279
    ["with empty ids", looks(call('{"at":1}', ""), call('{"at":2}', "")), [{ at: 1 }, { at: 2 }]],
    ['with the reason "stop"', reply({ content: "", tool_calls: [call("{}")] }), [{}]],
  ])("%s", async (_, first, expected) => {
    const { send, calls } = await chatWith([first, says("Done.")]);
    expect([await send("Look"), calls]).toEqual(["Done.", expected]);
  });
});

describe("the user is told, no tool runs and the chat goes on after a reply", () => {
  test.each([
    // ggml-org/llama.cpp#22072
    ["with half of its arguments", looks(call("{}"), call('{"at":')), "not a JSON object"],
    ["with a list as arguments", looks(call("[1]")), "not a JSON object"],
    ["that was cut short", reply({ tool_calls: [call("{}")] }, "length"), "stopped early: length"],
    // ollama/ollama#13371
    ["with nothing in it", { ...says(null), error: null }, "empty"],
    // docling-project/docling#1647, ggml-org/llama.cpp#11847
    [
      "with null for its reason and calls",
      reply({ content: "Hi.", tool_calls: null }, null),
      "Hi.",
    ],
    ["that starts with its reasoning", says("<think>\nHm.\n</think>\n\nHi."), /^Hi\.$/],
  ])("%s", async (_, first, shown) => {
    const { send, calls } = await chatWith([first, says("Next.")]);
    expect(await send("Look")).toMatch(shown);
    expect([await send("Again"), calls]).toEqual(["Next.", []]);
  });
});

test("a failed result says so in its text, where an image is named", async () => {
  const result = { content: [PICTURE], isError: true };
  const { send, last } = await chatWith([looks(call("{}")), says("Sorry.")], { result });
  await send("Look");
  expect(last().messages.at(-1).content).toBe("Error: [image/png data left out]");
});

test("a prompt's messages take turns, and its image is sent", async () => {
  const prompt = [
    { role: "assistant", content: words("Show me.") },
    { role: "user", content: words("Here.") },
    { role: "user", content: PICTURE },
  ];
  const { send, last } = await chatWith([says("A cat.")], { prompt, tools: [] });
  expect(await send("/go")).toBe("A cat.");
  const image = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
  expect(last().messages.at(-1).content).toEqual([words("Here."), image]);
  expect(last()).not.toHaveProperty("tools");
});

test("the chat goes on after a result that does not fit the context", async () => {
  const result = { content: [words("x".repeat(CONTEXT))] };
  const { send, last } = await chatWith([looks(call("{}")), says("Too big.")], { result });
  expect(await send("Look")).toBe("Too big.");
  expect(last().messages.at(-1).content).toMatch(/could not be sent.*context size/);
});

test.each([
  [{ status: 404, error: { message: "model not found" } }, /answered 404: .*model not found/],
  [{ status: 503, raw: "Loading model" }, /answered 503: Loading model/],
  [{ raw: "<html>Sign in</html>" }, /answered 200: <html>Sign in/],
  [{ choices: [] }, /answered 200: {"choices":\[\]}/],
])("the failure %j is shown, and the chat goes on", async (failure, shown) => {
  const { send } = await chatWith([looks(call("{}")), failure, says("Hi.")]);
  await expect(send("Look")).rejects.toThrow(shown);
  expect(await send("Hello")).toBe("Hi.");
});

test("one crash of the model's process costs none of the earlier lines", async () => {
  const crash = { status: 500, error: { message: "model runner has unexpectedly stopped" } };
  const { send, last } = await chatWith([says("One."), crash, says("Two.")]);
  expect([await send("First"), await send("Second")]).toEqual(["One.", "Two."]);
  expect(last().messages.map(({ content }) => content)).toEqual(["First", "One.", "Second"]);
});

describe("the address", () => {
  test.each(["", "/", "/v1", "/v1/", "/v1/chat/completions"])("may end in %j", async (path) => {
    const { send } = await chatWith([says("Hi.")], {}, { path });
    expect(await send("Hello")).toBe("Hi.");
  });

  test("with a wrong path is an error, although its status is 200", async () => {
    const { send } = await chatWith([], {}, { path: "/api" });
    await expect(send("Hello")).rejects.toThrow(/\/api\/chat\/completions.*Unexpected endpoint/);
  });

  test("of a server that has stopped is named", async () => {
    const { send, close, url } = await chatWith([]);
    await close();
    await expect(send("Hello")).rejects.toThrow(`No answer from ${url} (ECONNREFUSED)`);
  });

  test.each(["127.0.0.1:1", "ollama", "http://me:secret@127.0.0.1"])("cannot be %s", (url) => {
    expect(() => endpoint({ url }, "models")).toThrow("must look like http://");
  });
});
