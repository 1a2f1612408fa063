import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Shared } from "./mailer.ts";
import { type Handles, LIFETIME_MINUTES } from "./state-handles.ts";
import { toolResult } from "./tool-result.ts";

export interface Draft {
  text: string;
  recipients: string[];
}

export const draftId = z.string().describe("The draft_id that create_draft gave");

export function addDraftTools(server: McpServer, { drafts }: Shared, user: string): void {
  // #region TODO 2: Register `create_draft` and `add_recipients`.
  // Start with the two places in state-handles.ts. The model plans with what it reads, so the
  // description of `create_draft` says how long a draft lasts.
  server.registerTool(
    "create_draft",
    {
      description:
        "Starts an email, and gives the draft_id for add_recipients and send_draft. " +
        `A draft expires ${LIFETIME_MINUTES} minutes after its last change.`,
      inputSchema: z.object({ text: z.string().describe("The text of the email") }),
      outputSchema: z.object({ draft_id: z.string() }),
    },
    ({ text }) => toolResult({ draft_id: drafts.create(user, { text, recipients: [] }) }),
  );

  server.registerTool(
    "add_recipients",
    {
      description: "Adds recipients to a draft, and gives all that it now has. It sends nothing.",
      inputSchema: z.object({
        draft_id: draftId,
        addresses: z.array(z.string()).describe("The email addresses to add"),
      }),
      outputSchema: z.object({ recipients: z.array(z.string()) }),
    },
    ({ draft_id, addresses }) => {
      const draft = findDraft(drafts, user, draft_id);
      draft.recipients.push(...addresses);
      drafts.renew(draft_id);
      return toolResult({ recipients: draft.recipients });
    },
  );
  // #endregion
}

export function findDraft(drafts: Handles<Draft>, user: string, id: string): Draft {
  // #region TODO 2: Return the user's draft, or throw an error that names `create_draft`.
  // The SDK makes a tool error of it, from which the model learns how to start again.
  const draft = drafts.get(user, id);
  if (draft) return draft;
  // One text for every cause, so that nobody learns which drafts other users have.
  throw new Error(`The draft ${id} is unknown, expired or sent. Start again with create_draft.`);
  // #endregion
}
