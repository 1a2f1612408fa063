// Given: all of a host's servers, as the rest of the host sees them. Lab 18 wraps this interface.

import type { Prompt, Resource, ResourceTemplateType, Tool } from "@modelcontextprotocol/client";
import type { DocClient } from "../07-doc-client/doc-client.ts";

/** `server` is the name that the user gave it. What a server calls itself proves nothing. */
export interface Owned<T> {
  server: string;
  item: T;
}

export type ServerClient = Pick<DocClient, "callTool" | "getPrompt" | "readResource" | "complete">;

export interface Servers {
  tools(): Promise<Owned<Tool>[]>;
  prompts(): Promise<Owned<Prompt>[]>;
  resources(): Promise<Owned<Resource>[]>;
  templates(): Promise<Owned<ResourceTemplateType>[]>;
  client(server: string): ServerClient;
}

/** A call that the model wants to make, in the server's own terms. */
export interface ProposedCall {
  server: string;
  tool: Tool;
  args: Record<string, unknown>;
}

/** The host's decision, usually made by asking the user. */
export type Consent = (call: ProposedCall) => Promise<boolean>;

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
