import { type Challenge, splitScopes } from "./challenge.ts";
import type { ResourceMetadata } from "./oauth.ts";

/** Which scopes to ask the user for. Each one is something that a stolen token could do. */
export function scopesToAsk(challenge: Challenge, server: ResourceMetadata): string[] {
  const named = splitScopes(challenge.scope);
  if (named.length) return named;
  return [...(server.scopes_supported ?? [])];
}

/** Whether a 403 with this challenge is one that asking the user for more could cure. */
export function callsForStepUp(challenge: Challenge): boolean {
  return challenge.error === "insufficient_scope";
}

/** Which scopes to ask for when the client has had a token for this server before. */
export function scopesToAskAgain(earlier: string[], wanted: string[]): string[] {
  return wanted.concat(earlier.filter((scope) => !wanted.includes(scope))).sort();
}
