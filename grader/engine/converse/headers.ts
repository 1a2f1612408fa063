// The headers of Streamable HTTP.

import { clip, type Json, META, textOf, VERSIONS } from "../wire/json.ts";
import { base64Header } from "./bodies.ts";

export const SESSION_HEADER = "mcp-session-id";
export const VERSION_HEADER = "mcp-protocol-version";

/** Changes to the headers of a correct request. Undefined leaves one out. */
export type HeaderChanges = Record<string, string | undefined>;

const MCP_HEADER = /^(mcp-|last-event-id$|authorization$|www-authenticate$)/;

/** The param that `Mcp-Name` repeats, by method. */
const NAME_PARAMS = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
  ["tasks/get", "taskId"],
  ["tasks/update", "taskId"],
  ["tasks/cancel", "taskId"],
]);

/** Later changes win, however they spell a name. The names come out in lower case. */
export function mergeHeaders(...changes: (HeaderChanges | undefined)[]): Record<string, string> {
  const merged = new Map<string, string>();
  for (const [name, value] of changes.flatMap((each) => Object.entries(each ?? {}))) {
    if (value === undefined) merged.delete(name.toLowerCase());
    else merged.set(name.toLowerCase(), value);
  }
  return Object.fromEntries(merged);
}

/** The headers that repeat parts of a message, as of 2026-07-28. */
export function mirroredHeaders(message: Json): HeaderChanges {
  const [method, params] = [textOf(message?.method), message?.params];
  const nameParam = NAME_PARAMS.get(method);
  return {
    [VERSION_HEADER]: textOf(params?._meta?.[META.protocolVersion]) || VERSIONS.modern,
    "mcp-method": method || undefined,
    "mcp-name": nameParam && headerValue(params?.[nameParam]),
  };
}

/** A string, number or boolean as it goes into a header: in Base64, unless it is plain ASCII. */
export function headerValue(value: unknown): string | undefined {
  if (value === undefined || typeof value === "object") return undefined;
  const text = String(value);
  return /^[!-~]([ -~]*[!-~])?$/.test(text) && !text.startsWith("=?") ? text : base64Header(text);
}

/** One line for the transcript, without the headers that any HTTP message has. */
export function describeMcpHead(firstLine: string, headers: object): string {
  const shown = Object.entries(headers).filter(([name]) => MCP_HEADER.test(name));
  return describeHead(firstLine, Object.fromEntries(shown));
}

/** One line for the transcript. A token is cut short, since it would fill the screen. */
export function describeHead(firstLine: string, headers: Record<string, string>): string {
  const lines = Object.entries(headers).map(
    ([name, value]) => `${name}: ${name === "authorization" ? clip(value, 32) : value}`,
  );
  return [firstLine, ...lines].join("  ");
}
