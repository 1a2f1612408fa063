import { inputRequired, inputResponse, type McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Submission } from "./mail-service.ts";
import type { Shared } from "./mailer.ts";
import { toolResult } from "./tool-result.ts";

export function addMailboxTool(server: McpServer, { mail, tickets }: Shared, user: string): void {
  // TODO 4: Register `connect_mailbox`, which sends the user to a page for their password.
  // A password must not pass through the client, so ask with `inputRequired.elicitUrl`, and a link
  // from `mail.linkFor`. The answer says only whether the user agreed to open the link.
  throw new Error("TODO 4");
}

/** The web page calls this. It is no tool. */
export function submitPassword({ mail, tickets }: Shared, submission: Submission): boolean {
  // TODO 5: Save the password if this visitor may use this ticket. Return whether you did.
  // Alice can send her link to Bob. If his password were then saved for her, she would have his mailbox.
  throw new Error("TODO 5");
}
