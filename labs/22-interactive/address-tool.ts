import type { McpServer, ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Shared } from "./mailer.ts";
import { toolResult } from "./tool-result.ts";

export function addAddressTool(server: McpServer, { mail }: Shared): void {
  // TODO 1: Register `check_addresses`, which gives the addresses that do not exist.
  // `mail.lookUp` knows. It is slow, so use `forEachAddress` below. When the client cancels the
  // call, the look-up that is running must stop too.
  throw new Error("TODO 1");
}

export async function forEachAddress(
  ctx: ServerContext,
  addresses: string[],
  work: (address: string) => Promise<void>,
): Promise<void> {
  // TODO 1: Do the work for one address after another, with progress, until cancelled.
  // A client that wants progress sends `ctx.mcpReq._meta?.progressToken`. `ctx.mcpReq.signal` fires
  // when it cancels. The SDK then drops your result, but it does not stop your code.
  throw new Error("TODO 1");
}
