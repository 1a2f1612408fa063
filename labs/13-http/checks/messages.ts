// What the checks of both ends send.

import { initializeParams, someInitializeResult, type Tester } from "../../../grader/author.ts";
import type {
  ErrorResponse,
  JsonObject,
  Notification,
  OkResponse,
  Request,
} from "../../01-json-rpc/messages.ts";

type Asked = Pick<Request, "id">;

export function notification(method: string, params?: JsonObject): Notification {
  return { jsonrpc: "2.0", method, ...(params && { params }) };
}

export function request(t: Tester, method: string, params?: JsonObject): Request {
  return { ...notification(method, params), id: t.random.name() };
}

export const INITIALIZED = notification("notifications/initialized");
export const initialize = (t: Tester) =>
  request(t, "initialize", initializeParams({ experimental: { [t.random.name()]: {} } }));
export const call = (t: Tester) => request(t, "tools/call", { name: t.random.name() });

export function answerTo({ id }: Asked, result: JsonObject): OkResponse {
  return { jsonrpc: "2.0", id, result };
}

export function errorFor(t: Tester, { id }: Asked, code = -32602): ErrorResponse {
  return { jsonrpc: "2.0", id, error: { code, message: t.random.text() } };
}

export function initializeAnswer(t: Tester, asked: Asked, version?: string) {
  const capabilities = { tools: { listChanged: true }, logging: {} };
  return answerTo(asked, someInitializeResult(t, capabilities, version));
}

/** A fresh text with characters of two, three and four bytes, and a line break. */
export const awkwardText = (t: Tester) => `${t.random.text()} é€\n😀 ${t.random.name()}`;

export function toolAnswer(t: Tester, asked: Asked): OkResponse {
  return answerTo(asked, { content: [{ type: "text", text: awkwardText(t) }] });
}

export function log(t: Tester): Notification {
  return notification("notifications/message", { level: "info", data: awkwardText(t) });
}

/** Every byte by itself, so that every character and every line is cut. */
export function bytesOf(text: string | Buffer): Buffer[] {
  return [...Buffer.from(text)].map((byte) => Buffer.of(byte));
}
