// Model APIs on loopback. Each answers from a script, and refuses what the real one is reported to.

import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A request of more characters than this does not fit the model's context. */
export const CONTEXT = 20_000;

async function serve(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const sent = await text(incoming);
    const request = {
      url: incoming.url,
      headers: incoming.headers,
      body: sent && JSON.parse(sent),
    };
    requests.push(request);
    const { status = 200, raw, ...body } = answer(request);
    response.writeHead(status, { "content-type": "application/json", "x-should-retry": "false" });
    response.end(raw ?? JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  onTestFinished(close);
  return { requests, close, url: `http://127.0.0.1:${server.address().port}` };
}

const UNSCRIPTED = { status: 418, error: { message: "The test has no more replies." } };
const isThinking = ({ type }) => type === "thinking";

/** Claude's Messages API. It signs each thinking block with all that came before it. */
export function claudeApi(replies) {
  return serve((request) => {
    const [message] = claudeRefusals(request);
    if (message) {
      return { status: 400, type: "error", error: { type: "invalid_request_error", message } };
    }
    const { content, ...reply } = replies.shift() ?? UNSCRIPTED;
    const signature = signatureOf(request.body.tools, request.body.messages);
    const signed = content?.map((block) => (isThinking(block) ? { ...block, signature } : block));
    return { type: "message", role: "assistant", content: signed, ...reply };
  });
}

function signatureOf(tools, messages) {
  return createHash("sha256")
    .update(JSON.stringify([tools, messages]))
    .digest("base64");
}

function* claudeRefusals({ headers, body }) {
  const { model, messages, thinking, tools = [] } = body;
  if (JSON.stringify(body).length > CONTEXT) yield "prompt is too long";
  if (thinking?.type === "adaptive" && model.includes("haiku-4")) {
    yield "adaptive thinking is not supported on this model";
  }
  const hasBeta = headers["anthropic-beta"]?.includes("thinking-binding-controls-2026-08-01");
  if (thinking?.block_binding && !hasBeta)
    yield "thinking.block_binding: Extra inputs are not permitted";

  for (const [at, { input_schema }] of tools.entries()) {
    const where = `tools.${at}.custom.input_schema`;
    if (["oneOf", "allOf", "anyOf"].some((keyword) => keyword in input_schema)) {
      yield `${where}: input_schema does not support oneOf, allOf, or anyOf at the top level`;
    }
    if (Object.keys(input_schema.properties ?? {}).some((key) => !/^[\w.-]{1,64}$/.test(key))) {
      yield `${where}.properties: Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'`;
    }
  }

  if (messages.at(-1)?.role !== "user") yield "The conversation must end with a user message.";
  const drops = thinking?.block_binding?.prefix_mismatch_behavior === "drop_block";
  for (const [at, { content }] of messages.entries()) {
    if (content.length === 0) yield `messages.${at}: all messages must have non-empty content`;
    const ids = (blocks = [], key) => blocks.flatMap((block) => block[key] ?? []).join();
    if (ids(content, "tool_use_id") !== ids(messages[at - 1]?.content, "id")) {
      yield `messages.${at}: each tool_use needs its tool_result in the next message`;
    }
    for (const block of content) {
      const isBound = block.signature === signatureOf(body.tools, messages.slice(0, at));
      if (isThinking(block) && !isBound && !drops) {
        yield `messages.${at}: The block is bound to a different conversation.`;
      }
      if ([block, ...(block.content ?? [])].some((it) => it.text?.trim() === "")) {
        yield "messages: text content blocks must contain non-whitespace text";
      }
      if (block.is_error && !block.content?.length) {
        yield `messages.${at}: content cannot be empty if is_error is true`;
      }
      if (block.is_error && block.content?.some(({ type }) => type !== "text")) {
        yield `messages.${at}: all content must be type text if is_error is true`;
      }
    }
  }
}

/** The chat-completions API, as strict as Ollama, llama.cpp and LM Studio together. */
export function chatCompletionsApi(replies, models = ["small"]) {
  return serve(({ url, body }) => {
    if (url === "/v1/models") return { data: models.map((id) => ({ id })) };
    // With status 200: lmstudio-ai/lmstudio-bug-tracker#618
    if (url !== "/v1/chat/completions") return { error: `Unexpected endpoint or method. (${url})` };
    const [refusal] = chatCompletionsRefusals(body);
    return refusal ?? replies.shift() ?? UNSCRIPTED;
  });
}

function* chatCompletionsRefusals(body) {
  const { messages, tools } = body;
  const refuse = (status, message) => ({ status, error: { message } });
  if (JSON.stringify(body).length > CONTEXT)
    yield refuse(400, "exceeds the available context size");
  // lmstudio-ai/lmstudio-bug-tracker#2203
  if (tools?.some((tool) => !tool.function.parameters.properties)) {
    yield { status: 400, error: "function.parameters.properties: Required" };
  }
  // pydantic/pydantic-ai#5206
  if (messages.some(({ content }) => content == null)) {
    yield refuse(400, "invalid message content type: <nil>");
  }
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  // lemonade-sdk/lemonade#1481
  if (calls.some(({ type }) => type !== "function")) yield refuse(500, "Missing tool call type");
  // ggml-org/llama.cpp#26359
  if (calls.some(({ id }) => !/^[a-z\d]{9}$/i.test(id))) {
    yield refuse(400, "Tool call IDs should be alphanumeric strings with length 9!");
  }
  const answered = messages.flatMap((message) => message.tool_call_id ?? []);
  if (answered.join() !== [...new Set(calls.map(({ id }) => id))].join()) {
    yield refuse(400, "Each tool call needs a tool message of its own");
  }
  // The chat templates of Gemma and Mistral: sterlp/eclipse-peon-ai#75
  const turns = messages.filter(({ role, tool_calls }) => role !== "tool" && !tool_calls);
  if (turns.some(({ role }, at) => (role === "user") !== (at % 2 === 0))) {
    yield refuse(500, "Conversation roles must alternate user/assistant/user/assistant/...");
  }
}
