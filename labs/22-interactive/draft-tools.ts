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
  // TODO 2: Register `create_draft` and `add_recipients`.
  // Start with the two places in state-handles.ts. The model plans with what it reads, so the
  // description of `create_draft` says how long a draft lasts.
  throw new Error("TODO 2");
}

export function findDraft(drafts: Handles<Draft>, user: string, id: string): Draft {
  // TODO 2: Return the user's draft, or throw an error that names `create_draft`.
  // The SDK makes a tool error of it, from which the model learns how to start again.
  throw new Error("TODO 2");
}
