// Given: what a protected server is told about itself, and what it learns about a caller.

import type { JWTVerifyGetKey } from "jose";
import type { Clock } from "../04-stdio/clock.ts";

export interface Protection {
  /** This server's own URL, such as `https://notes.example/mcp`: the audience of its tokens. */
  resource: string;
  /** The one authorization server that this server believes. */
  issuer: string;
  /** The issuer's public keys. In production: jose's `createRemoteJWKSet`. */
  keys: JWTVerifyGetKey;
  /** What every request needs. */
  scopes: readonly string[];
  /** Tool name to what a call of it needs on top of that. */
  toolScopes?: ReadonlyMap<string, readonly string[]>;
  /** A broad scope to the narrower ones that it includes. */
  implies?: ReadonlyMap<string, readonly string[]>;
  clock?: Clock;
}

/** Who is asking. It holds no token, so no handler can pass one on. */
export interface Caller {
  /** The token's `sub`. It stays the same when the user gets a new token. */
  subject: string;
  scopes: string[];
  /** Tells one token from another, and is of no use as one. */
  fingerprint: string;
}

declare module "../02-server/seams.ts" {
  interface Context {
    /** Present behind `protect`. */
    caller?: Caller;
  }
}
