// What the official SDKs do by themselves, whatever the author writes.
// An SDK is known by its own wording of a refusal, and never by the fault alone.

import { type JsonObject, textOf } from "../../engine/wire/json.ts";
import type { Finding } from "../findings.ts";

interface Sdk {
  name: string;
  /** How it refuses a request that lacks its params, or a tool that does not exist. */
  wrote(response: JsonObject): boolean;
  /** By rule, what the finding's message or the server's last words must match. */
  defaults: Record<string, RegExp>;
}

const ALWAYS = /^/;
const COMMON = {
  // A server that gives out cursors has code of its own for them.
  "bad-cursor-accepted": /^(?!.*"nextCursor")/s,
  "null-id-as-notification": /was dropped/,
  "stream-not-primed": ALWAYS,
};
const ZOD_ISSUES = /"code":-32603,"message":"\[\\n {2}\{/;

const SDKS: Sdk[] = [
  {
    name: "the Python SDK (mcp 1.x, which fastmcp builds on)",
    wrote: ({ error }) => error?.message === "Invalid request parameters" && error.data === "",
    defaults: {
      ...COMMON,
      "unknown-method": /Invalid request parameters/,
      "undeclared-capability": /"logger":"mcp\.server\.exception_handler"/,
      "response-id": /"id":"server-error"/,
      "unknown-tool-as-result": /Unknown tool: /,
      "unknown-resource": /Unknown resource: /,
      "prompt-error": /Unknown prompt: |Missing required arguments: /,
      "completion-error": /got a result/,
      "exit-before-replies": ALWAYS,
    },
  },
  {
    name: "the TypeScript SDK 2.x",
    wrote: ({ error }) =>
      /^Invalid (tools\/call request|params for \S+): \[\n {2}\{/.test(textOf(error?.message)),
    defaults: {
      ...COMMON,
      "unknown-resource": /"Resource not found: /,
      "version-checked-once": ALWAYS,
    },
  },
  {
    name: "the TypeScript SDK 1.x",
    wrote: (response) =>
      ZOD_ISSUES.test(JSON.stringify(response.error ?? "")) ||
      /^MCP error -32602: Tool \S+ not found$/.test(textOf(response.result?.content?.[0]?.text)),
    defaults: {
      ...COMMON,
      "unknown-tool-as-result": /MCP error -32602: Tool /,
      "unknown-resource": /MCP error -32602: Resource /,
      "error-code": ZOD_ISSUES,
      "log-level": ZOD_ISSUES,
    },
  },
];

/** `responses` are the server's. Each finding that is the SDK's doing gets its name. */
export function blameSdk(findings: Finding[], responses: JsonObject[]): Finding[] {
  const sdk = SDKS.find((it) => responses.some(it.wrote));
  if (!sdk) return findings;
  return findings.map((finding) => {
    const last = finding.exchange?.findLast(({ from }) => from === "student");
    const isDefault = sdk.defaults[finding.rule]?.test(`${finding.message}\n${last?.text ?? ""}`);
    return isDefault ? { ...finding, sdk: sdk.name } : finding;
  });
}
