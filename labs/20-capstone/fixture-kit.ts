// Given: shorthands for the fixtures.

import type { JsonObject } from "../01-json-rpc/messages.ts";
import type { Content, Tool, ToolResult } from "../02-server/protocol.ts";
import { ELICIT, LIST_ROOTS, SAMPLE } from "../12-ask-the-client/questions.ts";
import type { InputRequest } from "../15-round-trips/rounds.ts";

export const STRING = { type: "string" };

export function text(words: string): Content {
  return { type: "text", text: words };
}

export function say(words: string): ToolResult {
  return { content: [text(words)] };
}

/** A tool whose arguments are all required. */
export function tool(name: string, description: string, properties: JsonObject = {}): Tool {
  const required = Object.keys(properties);
  return { name, description, inputSchema: { type: "object", properties, required } };
}

export function form(message: string, properties: JsonObject, required: string[] = []) {
  const requestedSchema = { type: "object", properties, required };
  return { method: ELICIT, params: { message, requestedSchema } } satisfies InputRequest;
}

export function sample(prompt: string): InputRequest {
  const messages = [{ role: "user", content: text(prompt) }];
  return { method: SAMPLE, params: { messages, maxTokens: 100 } };
}

export const ROOTS: InputRequest = { method: LIST_ROOTS, params: {} };
export const NAME_FORM = form("What are you called?", { name: STRING }, ["name"]);
