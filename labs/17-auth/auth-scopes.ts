import { isRequest, type Message } from "../01-json-rpc/messages.ts";
import type { Protection } from "./caller.ts";

/** What a caller must hold to send this message. A GET or a DELETE has none. */
export function scopesNeeded(message: Message | undefined, protection: Protection): string[] {
  // TODO 3: Everything needs `scopes`. A `tools/call` needs its tool's `toolScopes` too.
  // The message has not been looked at yet, so its params may be missing or malformed.
  throw new Error("TODO 3");
}

/** What a caller holds whose token names these scopes. */
export function scopesHeld(granted: readonly string[], { implies }: Protection): Set<string> {
  // TODO 3: Those granted, those that they imply, those that these imply, and so on.
  throw new Error("TODO 3");
}
