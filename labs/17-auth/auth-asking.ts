import { type Challenge, splitScopes } from "./challenge.ts";
import type { ResourceMetadata } from "./oauth.ts";

/** Which scopes to ask the user for. Each one is something that a stolen token could do. */
export function scopesToAsk(challenge: Challenge, server: ResourceMetadata): string[] {
  // TODO 9: Ask for the challenge's scopes (`splitScopes`), and no more.
  // If it names none, ask for the server's `scopes_supported`, or else for none.
  throw new Error("TODO 9");
}

/** Whether a 403 with this challenge is one that asking the user for more could cure. */
export function callsForStepUp(challenge: Challenge): boolean {
  // TODO 11: Only the error "insufficient_scope" is. Any other 403 simply means no.
  throw new Error("TODO 11");
}

/** Which scopes to ask for when the client has had a token for this server before. */
export function scopesToAskAgain(earlier: string[], wanted: string[]): string[] {
  // TODO 11: The new token replaces the old, so gaining one right must not cost another.
  throw new Error("TODO 11");
}
