import type { Tool } from "@modelcontextprotocol/client";
import type { Owned } from "../08-chat-host/servers.ts";
import type { PolicyOf } from "./trust.ts";

/** Injected instructions cannot make the model call a tool that it was not offered. */
export function onlyNeeded(tools: Owned<Tool>[], policyOf: PolicyOf): Owned<Tool>[] {
  return tools.filter(({ server, item }) => policyOf(server).tools?.includes(item.name) ?? true);
}

/** Lab 08's prefixes route a call correctly, but the model may still pick the imitation. */
export function withoutShadows(tools: Owned<Tool>[], policyOf: PolicyOf): Owned<Tool>[] {
  const isTrusted = ({ server }: Owned<Tool>) => policyOf(server).trusted === true;
  const reserved = new Set(tools.filter(isTrusted).map(({ item }) => plainName(item)));
  return tools.filter((tool) => isTrusted(tool) || !reserved.has(plainName(tool.item)));
}

/** `send_email`, `Send-Email` and `sendEmail` count as the same name. */
function plainName({ name }: Tool): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, "");
}
