import {
  acceptedContent,
  inputRequired,
  inputResponse,
  type McpServer,
  type RegisteredTool,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import { forEachAddress } from "./address-tool.ts";
import { draftId, findDraft } from "./draft-tools.ts";
import type { Shared } from "./mailer.ts";
import { toolResult } from "./tool-result.ts";

const confirmation = z.object({ confirm: z.boolean().describe("Send it now") });

export function addSendTool(server: McpServer, shared: Shared, user: string): RegisteredTool {
  const { mail, drafts, codec } = shared;
  // TODO 3: Register and return `send_draft`, which sends only what the user has confirmed.
  // Ask with the form `confirmation`. First make yes and no work. Then make sure that an answer
  // counts only for the question that you really asked: a client can put any answer into any call.
  // What you mint with `codec` and return as `requestState` comes back with the answer, in
  // `ctx.mcpReq.requestState()`.
  throw new Error("TODO 3");
}

export function followPause(server: McpServer, { mail }: Shared, sendTool: RegisteredTool): void {
  // TODO 6: Offer `sendTool` only while sending is not paused, and tell the client of changes.
  // The SDK sends `notifications/tools/list_changed` when one of the tool's methods changes it.
  // The mail service outlives this server, and `server.server.onclose` runs when its connection ends.
  throw new Error("TODO 6");
}
