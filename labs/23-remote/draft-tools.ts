// These tools work, but they were written for one user and one process, as on stdio.
// Leave them until TODO 5. Keep their names, their arguments and what they do.

import { randomBytes } from "node:crypto";
import {
  type CallToolResult,
  createRequestStateCodec,
  inputRequired,
  inputResponse,
  McpServer,
  requireScopes,
  type ServerContext,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import { userOf } from "./remote-tokens.ts";
import { type Settings, WRITE_SCOPE } from "./settings.ts";

const PROCESS_KEY = randomBytes(32);

const NO_FIELDS = z.object({});
const TITLE = z.object({ title: z.string().describe("The draft's title") });
const DRAFT = TITLE.extend({ text: z.string().describe("Its whole text") });

/** `updateTools` makes the server's list fit the proofreader's state, and tells its client. */
export function createDraftServer(settings: Settings) {
  const confirmations = confirmationCodec(settings);
  const server = new McpServer(
    { name: "drafts", version: "1.0.0" },
    { requestState: { verify: confirmations.verify } },
  );
  addListAndSave(server, settings);
  addDelete(server, settings, confirmations);
  const proofread = addProofread(server, settings);
  const updateTools = () => proofread.update({ enabled: settings.proofreader.isAvailable() });
  updateTools();
  return { server, updateTools };
}

function ownerOf(ctx: ServerContext): string {
  // TODO 5: Give each user drafts of their own. The owner in the store is the token's `sub`.
  // Requests of several users run at the same time, in the same process.
  return "me";
}

/** Signs the request state, which the client holds between a question and its answer. */
function confirmationCodec(settings: Settings) {
  // TODO 7: Make a confirmation count on every instance, for one user, and for five minutes.
  // The answer may reach another instance than the one that asked, and may come with a renewed
  // token. State from another user, or from a server with another `stateKey`, deletes nothing.
  return createRequestStateCodec<{ title: string }>({ key: PROCESS_KEY });
}

function logCall(tool: string, ctx: ServerContext): void {
  // TODO 8: Write one line of JSON to stderr, with `tool`, `user` and `traceparent`.
  // A caller puts `traceparent` into the request's `_meta`, to follow one action through many
  // services. You need not validate it. If this request has none, write the line without it.
  // Many people read logs, so never print a token or the text of a draft, here or anywhere else.
}

function addListAndSave(server: McpServer, { store }: Settings): void {
  // TODO 6: Demand WRITE_SCOPE for every tool that changes drafts, here and below.
  // The refusal is HTTP 403 with a challenge that names the scope. A tool error would not do: only
  // the challenge makes a client ask its user for more.
  server.registerTool(
    "list_drafts",
    {
      description: "Returns the title and the text of each of the user's drafts, as JSON.",
      inputSchema: NO_FIELDS,
      annotations: { readOnlyHint: true },
    },
    async (_args, ctx) => {
      logCall("list_drafts", ctx);
      return textResult(JSON.stringify(await store.list(ownerOf(ctx))));
    },
  );
  server.registerTool(
    "save_draft",
    {
      description: "Saves a draft. It replaces the user's draft of the same title.",
      inputSchema: DRAFT,
      annotations: { destructiveHint: true },
    },
    async (draft, ctx) => {
      logCall("save_draft", ctx);
      await store.save(ownerOf(ctx), draft);
      return textResult(`Saved "${draft.title}".`);
    },
  );
}

function addDelete(
  server: McpServer,
  { store }: Settings,
  confirmations: ReturnType<typeof confirmationCodec>,
): void {
  server.registerTool(
    "delete_draft",
    {
      description: "Deletes a draft, after the user has confirmed it.",
      inputSchema: TITLE,
      annotations: { destructiveHint: true },
    },
    // It runs twice: once to ask, and once more with the answer.
    async ({ title }, ctx) => {
      logCall("delete_draft", ctx);
      const owner = ownerOf(ctx);
      const drafts = await store.list(owner);
      if (!drafts.some((draft) => draft.title === title)) {
        throw new Error(`There is no draft "${title}". Call list_drafts to see the titles.`);
      }
      // Any client can send an answer. Only the signed state shows that the question was asked.
      const wasAsked = ctx.mcpReq.requestState<{ title: string }>()?.title === title;
      const answer = inputResponse(ctx.mcpReq.inputResponses, "confirm");
      if (!wasAsked || answer.kind !== "elicit") {
        const question = { message: `Delete "${title}"?`, requestedSchema: NO_FIELDS };
        return inputRequired({
          inputRequests: { confirm: inputRequired.elicit(question) },
          requestState: await confirmations.mint({ title }, ctx),
        });
      }
      if (answer.action !== "accept") return textResult(`The user chose to keep "${title}".`);
      await store.remove(owner, title);
      return textResult(`Deleted "${title}".`);
    },
  );
}

function addProofread(server: McpServer, { store, proofreader }: Settings) {
  return server.registerTool(
    "proofread_drafts",
    {
      description: "Proofreads all of the user's drafts, and returns the remarks. It is slow.",
      inputSchema: NO_FIELDS,
      annotations: { readOnlyHint: true },
    },
    async (_args, ctx) => {
      logCall("proofread_drafts", ctx);
      const { signal, notify, _meta } = ctx.mcpReq;
      const progressToken = _meta?.progressToken;
      const drafts = await store.list(ownerOf(ctx));
      const remarks: string[] = [];
      for (const { title, text } of drafts) {
        remarks.push(`${title}: ${await proofreader.proofread(text, signal)}`);
        if (progressToken === undefined) continue;
        const params = { progressToken, progress: remarks.length, total: drafts.length };
        await notify({ method: "notifications/progress", params });
      }
      return textResult(remarks.join("\n") || "There are no drafts.");
    },
  );
}

function textResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}
