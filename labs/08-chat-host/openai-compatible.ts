// Given: the Model interface on OpenAI's chat-completions API, which Ollama, llama.cpp and LM Studio
// serve too. Each departs from it a little, so requests are strict and replies are read leniently.

import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type Message, type Model, type Part, type Reply, type ToolCall, text } from "./model.ts";
import { onlyText, portableMessages, portableTool } from "./portable.ts";
import { Refusal } from "./recovery.ts";
import { reasonOf } from "./servers.ts";

export interface Api {
  /** Such as http://localhost:11434/v1. Without a path, /v1 is meant. */
  url: string;
  apiKey?: string;
}

/** llama.cpp answers 500 when a model cannot take an image, or its chat template a message. */
const REFUSALS = [400, 413, 422, 500];

const Call = z.object({
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
});
const Choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.string().nullish(),
    tool_calls: z.array(Call).nullish(),
    reasoning: z.string().nullish(),
    reasoning_content: z.string().nullish(),
  }),
});
const Completion = z.object({ choices: z.tuple([Choice], z.unknown()) });
const Models = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });
const Arguments = z.record(z.string(), z.unknown());

export function openAiCompatible(api: Api, model: string): Model {
  return async (messages, tools) => {
    const functions = tools.map(portableTool).map(({ name, description, inputSchema }) => ({
      type: "function",
      function: { name, description, parameters: inputSchema },
    }));
    const { choices } = await request(api, "chat/completions", Completion, {
      model,
      messages: portableMessages(messages).flatMap(toApi),
      tools: functions.length > 0 ? functions : undefined,
    });
    return fromApi(choices[0]);
  };
}

export async function listModels(api: Api): Promise<string[]> {
  const { data } = await request(api, "models", Models);
  return data?.map(({ id }) => id) ?? [];
}

async function request<T>(api: Api, path: string, schema: z.ZodType<T>, body?: object): Promise<T> {
  const url = endpoint(api, path);
  let response = await send(api, url, body);
  // After a crash the status is 500 as well, and then the same request may work.
  if (response.status === 500) response = await send(api, url, body);
  const answer = await response.text();
  // The status is not enough: LM Studio sends some errors with 200.
  const parsed = schema.safeParse(parseJson(answer));
  if (response.ok && parsed.success) return parsed.data;
  const problem = `${url.origin}${url.pathname} answered ${response.status}: ${answer.slice(0, 600)}`;
  throw REFUSALS.includes(response.status) ? new Refusal(problem) : new Error(problem);
}

function send(api: Api, url: URL, body?: object): Promise<Response> {
  return fetch(url, {
    method: body ? "POST" : "GET",
    headers: {
      "content-type": "application/json",
      ...(api.apiKey && { authorization: `Bearer ${api.apiKey}` }),
    },
    body: JSON.stringify(body),
  }).catch((error) => {
    const cause = error.cause?.code ?? reasonOf(error.cause ?? error);
    throw new Error(`No answer from ${url.origin} (${cause}). Is the model's server running?`);
  });
}

export function endpoint(api: Api, path: string): URL {
  const url = URL.parse(api.url.trim());
  if (!url?.protocol.startsWith("http") || url.username || url.password) {
    throw new Error("The API's address must look like http://localhost:11434/v1");
  }
  url.pathname = `${url.pathname.replace(/(\/chat\/completions)?\/*$/, "") || "/v1"}/${path}`;
  return url;
}

function toApi(message: Message): object[] {
  if (message.role === "tool") {
    // This API has no flag for a failed call.
    return message.outcomes.map(({ callId, parts, isError }) => ({
      role: "tool",
      tool_call_id: callId,
      content: `${isError ? "Error: " : ""}${onlyText(parts)}`,
    }));
  }
  if (message.role === "user") {
    const hasImage = message.parts.some(({ type }) => type === "image");
    return [
      { role: "user", content: hasImage ? message.parts.map(toPart) : onlyText(message.parts) },
    ];
  }
  const calls = message.calls.map(({ id, name, args }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  // Ollama refuses a content of null, which OpenAI's own replies have beside calls.
  const reply = { role: "assistant", content: onlyText(message.parts) };
  return [calls.length > 0 ? Object.assign(reply, message.native, { tool_calls: calls }) : reply];
}

function toPart(part: Part): object {
  if (part.type === "text") return part;
  return { type: "image_url", image_url: { url: `data:${part.mimeType};base64,${part.data}` } };
}

function fromApi({ message, finish_reason }: z.infer<typeof Choice>): Reply {
  const { content, tool_calls, ...reasoning } = message;
  // Some servers leave the model's reasoning in the text.
  const answer = content?.replace(/^\s*<think>.*?<\/think>\s*/s, "");
  const parts = answer ? [text(answer)] : [];
  const stop = (why: string): Reply => ({
    role: "assistant",
    parts: [...parts, text(why)],
    calls: [],
  });
  // Calls also come with "stop" or with no reason, so only these two say anything.
  if (finish_reason === "length" || finish_reason === "content_filter") {
    return stop(`[The reply stopped early: ${finish_reason}]`);
  }

  const calls: ToolCall[] = [];
  for (const { function: call } of tool_calls ?? []) {
    // Arguments should be JSON text. They also come as an object, or empty if there are none.
    const given = call.arguments || {};
    const args = Arguments.safeParse(typeof given === "string" ? parseJson(given) : given).data;
    if (!args) return stop(`[No tool ran: the arguments for ${call.name} were not a JSON object]`);
    // A server's own ids may be empty or repeat, and Mistral's models want nine letters or digits.
    calls.push({ id: randomUUID().slice(-9), name: call.name, args });
  }
  if (parts.length + calls.length === 0) return stop("[The reply was empty]");
  return { role: "assistant", parts, calls, native: reasoning };
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
