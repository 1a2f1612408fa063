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
 * the headers and the server acts on the body, so the two must always agree.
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
  // #region TODO A7: Return true if both are absent, or if the header is exactly this value.
  // A gateway and a server must never read one header in two ways, so be strict. A header is
  // PRINTABLE_ASCII, and letter case matters. One that is WRAPPED stands for UTF-8 text in Base64,
  // which must be in its exact standard form, with padding. A boolean is written `true` or `false`.
  // An integer is written in decimal, and `42.0` is 42 too.
  if (header === undefined || value === undefined) return header === value;
  const wrapped = WRAPPED.exec(header);
  // Encoding the body's side, instead of decoding the header, accepts only the exact Base64.
  if (wrapped) return wrapped[1] === Buffer.from(String(value)).toString("base64");
  if (typeof value === "number") return /^-?\d+(\.0+)?$/.test(header) && Number(header) === value;
  return PRINTABLE_ASCII.test(header) && header === String(value);
  // #endregion
}

/** A value from the body, in a form that a header carries unchanged. */
export function toHeader(value: unknown): string {
  // #region TODO B6: Return the value as the text of a header.
  // Text stays as it is, unless HTTP could change it or a server could misread it: it is not
  // PRINTABLE_ASCII, starts or ends with a space, or already looks WRAPPED. Such text is sent as
  // `=?base64?...?=`, with the Base64 of its UTF-8 bytes in the middle.
  const text = String(value);
  const plain = PRINTABLE_ASCII.test(text) && text === text.trim() && !WRAPPED.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
  // #endregion
}
