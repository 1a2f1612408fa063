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
  // #region TODO 3: Register and return `send_draft`, which sends only what the user has confirmed.
  // Ask with the form `confirmation`. First make yes and no work. Then make sure that an answer
  // counts only for the question that you really asked: a client can put any answer into any call.
  // What you mint with `codec` and return as `requestState` comes back with the answer, in
  // `ctx.mcpReq.requestState()`.
  return server.registerTool(
    "send_draft",
    {
      description: "Asks the user to confirm, and then sends a draft to each of its recipients.",
      inputSchema: z.object({ draft_id: draftId }),
      outputSchema: z.object({ sent: z.number() }),
    },
    async ({ draft_id }, ctx) => {
      // This runs in every round, since the draft may have expired while the user was thinking.
      const { text, recipients } = findDraft(drafts, user, draft_id);
      if (recipients.length === 0) throw new Error("It has no recipients. Use add_recipients.");

      // Recipients are only ever added, so their number tells the versions of a draft apart.
      const version = `${draft_id}/${recipients.length}`;
      const { inputResponses, requestState } = ctx.mcpReq;
      const answer = inputResponse(inputResponses, "send");
      if (answer.kind === "missing" || requestState() !== version) {
        const message = `Send this email to ${recipients.join(", ")}?\n\n${text}`;
        return inputRequired({
          inputRequests: { send: inputRequired.elicit({ message, requestedSchema: confirmation }) },
          requestState: await codec.mint(version),
        });
      }
      if (!acceptedContent(inputResponses, "send", confirmation)?.confirm) {
        return toolResult({ sent: 0 }, "The user did not confirm. Do not try again unless asked.");
      }

      // Signed state can be sent twice. With the draft gone, the second time finds nothing to send.
      drafts.delete(draft_id);
      await forEachAddress(ctx, recipients, (to) => mail.send({ from: user, to, text }));
      return toolResult({ sent: recipients.length });
    },
  );
  // #endregion
}

export function followPause(server: McpServer, { mail }: Shared, sendTool: RegisteredTool): void {
  // #region TODO 6: Offer `sendTool` only while sending is not paused, and tell the client of changes.
  // The SDK sends `notifications/tools/list_changed` when one of the tool's methods changes it.
  // The mail service outlives this server, and `server.server.onclose` runs when its connection ends.
  const update = () => sendTool.update({ enabled: !mail.isPaused() });
  update();
  server.server.onclose = mail.onPauseChange(update);
  // #endregion
}
