// Given: what a protected server is told about itself, and what it learns about a caller.

import type { JWTVerifyGetKey } from "jose";
import type { Clock } from "../04-stdio/clock.ts";

export interface Protection {
  /** This server's own URL, such as `https://notes.example/mcp`: the audience of its tokens. */
  resource: string;
  /** The one authorization server that this server trusts. */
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

// The type of `context.caller`: who is asking.
export type { Caller } from "../02-server/later-types.ts";
