import { isRequest, type Message } from "../01-json-rpc/messages.ts";
import type { Protection } from "./caller.ts";

/** What a caller must hold to send this message. A GET or a DELETE has none. */
export function scopesNeeded(message: Message | undefined, protection: Protection): string[] {
  // TODO 3: Return the server's `scopes`, plus the tool's `toolScopes` for a `tools/call`.
  // Nothing has validated the message yet, so its params may be missing or malformed.
  throw new Error("TODO 3");
}

/** What a caller holds whose token names these scopes. */
export function scopesHeld(granted: readonly string[], { implies }: Protection): Set<string> {
  // TODO 3: Return the granted scopes, and all that they imply, directly or indirectly.
  throw new Error("TODO 3");
}
