import { isRequest, type Message } from "../01-json-rpc/messages.ts";
import type { Protection } from "./caller.ts";

/** What a caller must hold to send this message. A GET or a DELETE has none. */
export function scopesNeeded(message: Message | undefined, protection: Protection): string[] {
  // #region TODO 3: Return the server's `scopes`, plus the tool's `toolScopes` for a `tools/call`.
  // Nothing has validated the message yet, so its params may be missing or malformed.
  const { scopes, toolScopes } = protection;
  const isCall = message && isRequest(message) && message.method === "tools/call";
  const tool = isCall ? message.params?.name : undefined;
  const extra = typeof tool === "string" ? toolScopes?.get(tool) : undefined;
  return [...scopes, ...(extra ?? [])];
  // #endregion
}

/** What a caller holds whose token names these scopes. */
export function scopesHeld(granted: readonly string[], { implies }: Protection): Set<string> {
  // #region TODO 3: Return the granted scopes, and all that they imply, directly or indirectly.
  const held = new Set(granted);
  // A loop over a Set also visits what is added on the way, and each member only once.
  for (const scope of held) {
    for (const narrower of implies?.get(scope) ?? []) held.add(narrower);
  }
  return held;
  // #endregion
}
