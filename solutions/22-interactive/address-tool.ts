import type { McpServer, ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Shared } from "./mailer.ts";
import { toolResult } from "./tool-result.ts";

export function addAddressTool(server: McpServer, { mail }: Shared): void {
  // #region TODO 1: Register `check_addresses`, which gives the addresses that do not exist.
  // `mail.lookUp` knows. It is slow, so use `forEachAddress` below. When the client cancels the
  // call, the look-up that is running must stop too.
  server.registerTool(
    "check_addresses",
    {
      description: "Finds out which email addresses do not exist. Each one takes a moment.",
      inputSchema: z.object({ addresses: z.array(z.string()).describe("The addresses to check") }),
      outputSchema: z.object({ unknown: z.array(z.string()) }),
      annotations: { readOnlyHint: true },
    },
    async ({ addresses }, ctx) => {
      const unknown: string[] = [];
      await forEachAddress(ctx, addresses, async (address) => {
        if (!(await mail.lookUp(address, ctx.mcpReq.signal))) unknown.push(address);
      });
      return toolResult({ unknown });
    },
  );
  // #endregion
}

export async function forEachAddress(
  ctx: ServerContext,
  addresses: string[],
  work: (address: string) => Promise<void>,
): Promise<void> {
  // #region TODO 1: Do the work for one address after another, with progress, until cancelled.
  // A client that wants progress sends `ctx.mcpReq._meta?.progressToken`. `ctx.mcpReq.signal` fires
  // when it cancels. The SDK then drops your result, but it does not stop your code.
  const { signal, notify } = ctx.mcpReq;
  const progressToken = ctx.mcpReq._meta?.progressToken;
  for (const [index, address] of addresses.entries()) {
    signal.throwIfAborted();
    await work(address);
    // 0 and "" are tokens too. After a cancellation, the client has forgotten the token.
    if (progressToken === undefined || signal.aborted) continue;
    const params = { progressToken, progress: index + 1, total: addresses.length };
    await notify({ method: "notifications/progress", params });
  }
  // #endregion
}
