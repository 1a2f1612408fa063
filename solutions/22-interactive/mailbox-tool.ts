import { inputRequired, inputResponse, type McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Submission } from "./mail-service.ts";
import type { Shared } from "./mailer.ts";
import { toolResult } from "./tool-result.ts";

export function addMailboxTool(server: McpServer, { mail, tickets }: Shared, user: string): void {
  // #region TODO 4: Register `connect_mailbox`, which sends the user to a page for their password.
  // A password must not pass through the client, so ask with `inputRequired.elicitUrl`, and a link
  // from `mail.linkFor`. The answer says only whether the user agreed to open the link.
  server.registerTool(
    "connect_mailbox",
    {
      description: "Lets the user connect their own mailbox, and says whether it is connected.",
      outputSchema: z.object({ connected: z.boolean() }),
    },
    // With no inputSchema, the context is the first parameter.
    (ctx) => {
      if (mail.isConnected(user)) return toolResult({ connected: true });
      // No request state is needed here: an answer that was never asked for gains nothing.
      if (inputResponse(ctx.mcpReq.inputResponses, "visit").kind !== "missing") {
        return toolResult({ connected: false }, "The user has not entered a password on the page.");
      }
      const visit = inputRequired.elicitUrl({
        message: "Enter the password of your mailbox on this page.",
        url: mail.linkFor(tickets.create(user, true)),
      });
      return inputRequired({ inputRequests: { visit } });
    },
  );
  // #endregion
}

/** The web page calls this. It is no tool. */
export function submitPassword({ mail, tickets }: Shared, submission: Submission): boolean {
  // #region TODO 5: Save the password if this visitor may use this ticket. Return whether you did.
  // Alice can send her link to Bob. If his password were then saved for her, she would have his mailbox.
  const { ticket, visitor, password } = submission;
  if (visitor === undefined || !tickets.get(visitor, ticket)) return false;
  tickets.delete(ticket);
  mail.savePassword(visitor, password);
  return true;
  // #endregion
}
