import type { Tool } from "@modelcontextprotocol/client";
import type { Owned } from "../08-chat-host/servers.ts";
import type { PolicyOf } from "./trust.ts";

/** Injected instructions cannot make the model call a tool that it was not offered. */
export function onlyNeeded(tools: Owned<Tool>[], policyOf: PolicyOf): Owned<Tool>[] {
  // TODO 2: Where a server's policy has a `tools` list, keep only the tools that it names.
  return tools;
}

/** Lab 08's prefixes route a call correctly, but the model may still pick the imitation. */
export function withoutShadows(tools: Owned<Tool>[], policyOf: PolicyOf): Owned<Tool>[] {
  // TODO 3: Drop an untrusted server's tool if a trusted server has one with a similar name.
  // Names are similar if they differ only in case and punctuation: `send_email`, `Send-Email`,
  // `sendEmail`. When both servers are trusted, or neither is, both tools stay.
  return tools;
}
