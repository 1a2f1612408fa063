// Results and notifications as text. It is the server's text: each front makes it safe to show.

import { plural } from "../../engine/report/text.ts";
import {
  itemsOf,
  type Json,
  type JsonObject,
  parseJson,
  show,
  textOf,
} from "../../engine/wire/json.ts";
import { spell } from "./fields.ts";
import type { Outcome } from "./session.ts";

export function hasFailed({ result }: Outcome): boolean {
  return !result || result.isError === true;
}

/** The result of a tool, a resource or a prompt. One of no known shape is shown as JSON. */
export function resultText(result: JsonObject): string {
  const { content, contents, messages, structuredContent } = result;
  const parts = [
    ...itemsOf(content).map(blockText),
    ...itemsOf(contents).map((it, _at, all) => resourceText(it, all.length > 1)),
    ...itemsOf(messages).map((it) => `${textOf(it?.role)}: ${blockText(it?.content)}`),
  ];
  const isRepeated = (text: string) =>
    JSON.stringify(parseJson(text)) === JSON.stringify(structuredContent);
  if (structuredContent !== undefined && !parts.some(isRepeated))
    parts.push(indented(structuredContent));
  return parts.length > 0 ? parts.join("\n") : indented(result);
}

export function errorText({ code, message, data }: JsonObject): string {
  return `Error ${show(code)}: ${textOf(message)}${data === undefined ? "" : `\n${indented(data)}`}`;
}

export function notificationText(method: string, params: JsonObject): string {
  const { progress, total, message, level, data, uri } = params;
  if (method === "notifications/message") return `${textOf(level)}: ${spell(data ?? null)}`;
  if (method !== "notifications/progress") return `${method} ${textOf(uri)}`.trim();
  const share = total === undefined ? show(progress) : `${show(progress)}/${show(total)}`;
  return `progress ${share} ${textOf(message)}`.trim();
}

function blockText(block: Json): string {
  const type = textOf(block?.type);
  if (type === "text" && typeof block?.text === "string") return block.text;
  if (type === "resource") return resourceText(block?.resource, true);
  if (type === "resource_link") return `[link: ${textOf(block?.uri)}]`;
  if (type !== "image" && type !== "audio") return indented(block);
  return `[${type}: ${textOf(block?.mimeType)}, ${size(block?.data)}]`;
}

function resourceText(resource: Json, withUri: boolean): string {
  const uri = textOf(resource?.uri);
  if (typeof resource?.text === "string") return `${withUri ? `[${uri}]\n` : ""}${resource.text}`;
  return `[${uri}: ${textOf(resource?.mimeType) || "binary"}, ${size(resource?.blob)}]`;
}

const size = (base64: Json) => plural(Buffer.byteLength(textOf(base64), "base64"), "byte");
const indented = (value: unknown) => JSON.stringify(value ?? null, null, 2);
