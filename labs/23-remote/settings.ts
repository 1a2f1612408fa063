// Given: all that one instance of the server is handed. The grader brings values of its own.

import type { OAuthMetadata } from "@modelcontextprotocol/server";
import type { JWTVerifyGetKey } from "jose";

export const READ_SCOPE = "drafts:read";
export const WRITE_SCOPE = "drafts:write";

export interface Settings {
  /**
   * The MCP endpoint as clients know it, such as https://drafts.example.com/team/mcp.
   * Behind a proxy that handles TLS, `request.url` starts with http: all the same.
   */
  url: URL;
  /** The host names of the web pages that may call the server, such as chat.example.com. */
  originHosts: string[];
  /** The service that signs users in and issues their tokens. Its `issuer` is its name. */
  authorizationServer: OAuthMetadata;
  /** That service's public keys, in the form that `jwtVerify` takes. */
  keys: JWTVerifyGetKey;
  /** A secret that all instances of this server have, and nobody else. */
  stateKey: string;
  /** The database, which all instances share. */
  store: DraftStore;
  proofreader: Proofreader;
}

export interface Draft {
  title: string;
  text: string;
}

export interface DraftStore {
  list(owner: string): Promise<Draft[]>;
  /** Replaces the owner's draft of the same title, if there is one. */
  save(owner: string, draft: Draft): Promise<void>;
  remove(owner: string, title: string): Promise<void>;
}

/** A slow outside service, which is sometimes unavailable. */
export interface Proofreader {
  /** Gives its remarks on the text. It rejects as soon as the signal fires. */
  proofread(text: string, signal: AbortSignal): Promise<string>;
  isAvailable(): boolean;
  /** Calls the listener after each change of `isAvailable`. */
  onChange(listener: () => void): void;
}
