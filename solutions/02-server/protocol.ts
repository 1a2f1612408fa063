// Given: the MCP data types that this library uses. Extra fields are legal on all of them.

import type { JsonObject } from "../01-json-rpc/messages.ts";

export const LATEST_VERSION = "2025-11-25";

/** The revisions that this library can agree on in a handshake. */
export const HANDSHAKE_VERSIONS: readonly string[] = [LATEST_VERSION, "2025-06-18"];

export const RESOURCE_NOT_FOUND = -32002;

export interface Implementation extends JsonObject {
  name: string;
  version: string;
}

export type Feature = "tools" | "resources" | "prompts";

export interface ServerCapabilities extends JsonObject {
  tools?: { listChanged?: boolean };
  resources?: { listChanged?: boolean; subscribe?: boolean };
  prompts?: { listChanged?: boolean };
}

/** What a client has said about itself. */
export interface ClientDetails {
  protocolVersion: string;
  capabilities: JsonObject;
  info?: Implementation;
}

export type ResourceContents = { uri: string; mimeType?: string } & (
  | { text: string }
  | { blob: string }
);

export type Content =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; data: string; mimeType: string }
  | { type: "resource_link"; uri: string; name: string }
  | { type: "resource"; resource: ResourceContents };

export interface Tool extends JsonObject {
  name: string;
  description?: string;
  inputSchema: JsonObject & { type: "object" };
}

export interface ToolResult extends JsonObject {
  content: Content[];
  isError?: boolean;
  structuredContent?: unknown;
}

export interface Resource extends JsonObject {
  uri: string;
  name: string;
}

export interface ResourceTemplate extends JsonObject {
  uriTemplate: string;
  name: string;
}

export interface ReadResult extends JsonObject {
  contents: ResourceContents[];
}

export interface Prompt extends JsonObject {
  name: string;
  description?: string;
  arguments?: { name: string; description?: string; required?: boolean }[];
}

export interface PromptResult extends JsonObject {
  messages: { role: "user" | "assistant"; content: Content }[];
}

/** A result that is sent in place of the final one. Labs 15 and 16 make these; pass them on as is. */
export interface InterimResult extends JsonObject {
  resultType: string;
}
