// What the checks of both ends send.

import { initializeParams, type Json, type Tester } from "../../../grader/author.ts";

export { EVENT_STREAM, JSON_TYPE, POST_HEADERS } from "../../../grader/engine/converse/bodies.ts";

export const INITIALIZED: Json = { jsonrpc: "2.0", method: "notifications/initialized" };

export function request(t: Tester, method: string, params?: object): Json {
  return { jsonrpc: "2.0", id: t.random.name(), method, ...(params && { params }) };
}

export const initialize = (t: Tester) => request(t, "initialize", initializeParams());
export const call = (t: Tester) => request(t, "tools/call", { name: t.random.name() });

export function answerTo({ id }: Json, result: object): Json {
  return { jsonrpc: "2.0", id, result };
}

export function welcome(opening: Json, protocolVersion = "2025-11-25"): Json {
  const capabilities = { tools: { listChanged: true }, logging: {} };
  const serverInfo = { name: "mcplab", version: "1.0.0" };
  return answerTo(opening, { protocolVersion, capabilities, serverInfo });
}

/** A fresh text with characters of two, three and four bytes, and a line break. */
export const awkwardText = (t: Tester) => `${t.random.text()} é€\n😀 ${t.random.name()}`;

export function toolAnswer(t: Tester, asked: Json): Json {
  return answerTo(asked, { content: [{ type: "text", text: awkwardText(t) }] });
}

export function log(t: Tester): Json {
  const params = { level: "info", data: awkwardText(t) };
  return { jsonrpc: "2.0", method: "notifications/message", params };
}

/** Every byte by itself, so that every character and every line is cut. */
export function bytesOf(text: string): Buffer[] {
  return [...Buffer.from(text)].map((byte) => Buffer.of(byte));
}
