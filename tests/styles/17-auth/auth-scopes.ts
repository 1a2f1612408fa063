import { isRequest, type Message } from "../01-json-rpc/messages.ts";
import type { Protection } from "./caller.ts";

/** What a caller must hold to send this message. A GET or a DELETE has none. */
export function scopesNeeded(message: Message | undefined, protection: Protection): string[] {
  const isCall = message && isRequest(message) && message.method === "tools/call";
  const name = isCall ? message.params?.name : undefined;
  const own = typeof name === "string" ? protection.toolScopes?.get(name) : undefined;
  return [...(own ?? []), ...protection.scopes];
}

/** What a caller holds whose token names these scopes. */
export function scopesHeld(granted: readonly string[], { implies }: Protection): Set<string> {
  const held = new Set<string>();
  const add = (scope: string) => {
    if (held.has(scope)) return;
    held.add(scope);
    for (const narrower of implies?.get(scope) ?? []) add(narrower);
  };
  for (const scope of granted) add(scope);
  return held;
}
