// Given: what the user has decided in advance, and the questions that the host can put to them.

import type { Tool } from "@modelcontextprotocol/client";
import type { ProposedCall } from "../08-chat-host/servers.ts";

/** Written by the user, never by a server. An empty policy trusts the server with nothing. */
export interface ServerPolicy {
  /** The user trusts this server, and the text that it returns. */
  trusted?: boolean;
  /** What it returns must not reach another server without the user's consent. */
  private?: boolean;
  /** The tools that the job needs. Absent means all of them. */
  tools?: string[];
  /** Tools that may run without a question, as long as there is no Concern. */
  allow?: string[];
  /** The OAuth scopes that the job needs. Absent means none. */
  scopes?: string[];
}

/** Takes the name that the user gave the server. */
export type PolicyOf = (server: string) => ServerPolicy;

/**
 * leak: the model has read another server's private data, so the arguments may carry it.
 * steered: it has read another server's untrusted text, so that text may have asked for the call.
 */
export type Concern = "leak" | "steered" | "none";

export interface User {
  /** Shows a whole definition, and the one that was approved before it, if there is one. */
  review(server: string, tool: Tool, previous?: Tool): Promise<boolean>;
  /** Shows one call with its arguments, and warns of the concern. */
  confirm(call: ProposedCall, concern: Concern): Promise<boolean>;
}

/** The definitions that the user has approved. A host keeps these from one run to the next. */
export interface PinStore {
  get(key: string): Tool | undefined;
  set(key: string, tool: Tool): void;
}
