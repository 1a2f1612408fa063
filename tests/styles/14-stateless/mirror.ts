import type { Notification, Request } from "../01-json-rpc/messages.ts";
import type { Tool } from "../02-server/protocol.ts";
import { markedValue, readMarks } from "./header-marks.ts";
import { Meta, metaOf } from "./modern.ts";

export const VERSION_HEADER = "mcp-protocol-version";

/** The param that `Mcp-Name` repeats. The `tasks/` methods belong to lab 16. */
const NAME_PARAM = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
  ["tasks/get", "taskId"],
  ["tasks/update", "taskId"],
  ["tasks/cancel", "taskId"],
]);

const WRAPPED = /^=\?base64\?(.*)\?=$/;
const PRINTABLE_ASCII = /^[\x20-\x7e]*$/;

export type FindTool = (name: string) => Tool | undefined;

/**
 * The parts of a body that HTTP headers repeat, by header name in lower case. A gateway routes by
 * the headers and the server acts on the body, so the two must never tell different stories.
 * Where a value is undefined, the body has none, and there must be no such header.
 */
export function mirrored(
  { method, params }: Request | Notification,
  findTool: FindTool,
): Map<string, unknown> {
  const values = new Map<string, unknown>();
  values.set(VERSION_HEADER, metaOf(params)[Meta.protocolVersion]);
  values.set("mcp-method", method);

  const nameParam = NAME_PARAM.get(method);
  if (nameParam) values.set("mcp-name", scalar(params?.[nameParam]));

  const tool = method === "tools/call" && typeof params?.name === "string" && findTool(params.name);
  for (const mark of tool ? readMarks(tool.inputSchema).marks : []) {
    values.set(mark.header, scalar(markedValue(mark, params?.arguments)));
  }
  return values;
}

/** A header cannot stand for null, a list or an object. */
function scalar(value: unknown): unknown {
  return typeof value === "object" ? undefined : value;
}

/** Whether a header, or its absence, agrees with a value in the body. */
export function agrees(header: string | undefined, value: unknown): boolean {
  if (header === undefined || value === undefined) return header === value;
  if (!PRINTABLE_ASCII.test(header)) return false;
  const inner = header.match(WRAPPED)?.[1];
  if (inner === undefined) {
    return (typeof value === "number" ? header.replace(/\.0+$/, "") : header) === `${value}`;
  }
  return inner === Buffer.from(`${value}`).toString("base64");
}

/** A value from the body, in a form that survives the trip in a header. */
export function toHeader(value: unknown): string {
  const text = `${value}`;
  if (PRINTABLE_ASCII.test(text) && text.trim() === text && !WRAPPED.test(text)) return text;
  return `=?base64?${Buffer.from(text, "utf8").toString("base64")}?=`;
}
