// Seeded values in the shapes that the specification gives. Each call makes a fresh one.

import type { Tester } from "../engine/converse/tester.ts";
import { VERSIONS } from "../engine/wire/json.ts";

/** A `clientInfo` or a `serverInfo`. */
export function someInfo(t: Tester) {
  return { name: t.random.name(), version: `${t.random.int(1, 99)}.0.0` };
}

/** What the student's Client is constructed with. */
export function someIdentity(t: Tester) {
  return { info: someInfo(t), capabilities: { experimental: { [t.random.name()]: {} } } };
}

export function someInitializeResult(
  t: Tester,
  capabilities: object,
  protocolVersion: string = VERSIONS.legacy,
) {
  return { protocolVersion, capabilities, serverInfo: someInfo(t), instructions: t.random.text() };
}

/** The result of server/discover. */
export function discoverResult(capabilities: object, fields: object = {}) {
  const about = { supportedVersions: [VERSIONS.modern], capabilities };
  return { resultType: "complete", ttlMs: 0, cacheScope: "private", ...about, ...fields };
}

/** The capabilities of a server that has tools, prompts and resources, and announces every change. */
export const ALL_FEATURES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
};

export function someTextBlock(t: Tester) {
  return { type: "text" as const, text: t.random.text() };
}

export function textResult(text: string) {
  return { content: [{ type: "text" as const, text }] };
}

export function someToolResult(t: Tester) {
  return textResult(t.random.text());
}

/** The `error` of a response, with a code that means nothing. */
export function someError(t: Tester) {
  const code = t.random.int(-30000, -1000);
  return { code, message: t.random.text(), data: { detail: t.random.name() } };
}

export interface ToolDefinition {
  name: string;
  description?: string;
  [field: string]: unknown;
}

/** A tool with seeded words. Its description tells it apart, whatever a host renames it to. */
export function someTool(t: Tester, name = t.random.name()): ToolDefinition {
  const properties = { [t.random.name()]: { type: "string" } };
  return { name, description: t.random.text(), inputSchema: { type: "object", properties } };
}
