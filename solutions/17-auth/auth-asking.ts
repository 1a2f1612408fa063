import { type Challenge, splitScopes } from "./challenge.ts";
import type { ResourceMetadata } from "./oauth.ts";

/** Which scopes to ask the user for. Each one is something that a stolen token could do. */
export function scopesToAsk(challenge: Challenge, server: ResourceMetadata): string[] {
  // #region TODO 9: Return the scopes that the challenge names, and no more.
  // If it names none, they are the server's `scopes_supported`, if any. `splitScopes` is given.
  const named = splitScopes(challenge.scope);
  return named.length > 0 ? named : (server.scopes_supported ?? []);
  // #endregion
}

/** Whether a 403 with this challenge could be solved by asking the user for more scopes. */
export function callsForStepUp(challenge: Challenge): boolean {
  // #region TODO 11: Return whether the challenge says that the token has too little scope.
  // Your guard sends such a challenge in TODO 4. After any other 403, a new token would not help.
  return challenge.error === "insufficient_scope";
  // #endregion
}

/** Which scopes to ask for when the client has had a token for this server before. */
export function scopesToAskAgain(earlier: string[], wanted: string[]): string[] {
  // #region TODO 11: Return the scopes for a token that replaces the old one.
  // Gaining one right must not cost the user another.
  return [...new Set([...earlier, ...wanted])];
  // #endregion
}
