import type { Tool } from "@modelcontextprotocol/client";
import type { Owned } from "../08-chat-host/servers.ts";
import type { PolicyOf } from "./trust.ts";

/** A tool that the model never hears of cannot be talked into anything. */
export function onlyNeeded(tools: Owned<Tool>[], policyOf: PolicyOf): Owned<Tool>[] {
  return tools.filter(({ server, item }) => policyOf(server).tools?.includes(item.name) ?? true);
}

/** Lab 08's prefixes route a call correctly, but the model may still pick the look-alike. */
export function withoutShadows(tools: Owned<Tool>[], policyOf: PolicyOf): Owned<Tool>[] {
  const bare = ({ item }: Owned<Tool>) => item.name.toUpperCase().replace(/[\W_]/g, "");
  const trusted = tools.filter(({ server }) => policyOf(server).trusted);
  return tools.filter(
    (tool) => trusted.includes(tool) || !trusted.some((own) => bare(own) === bare(tool)),
  );
}
