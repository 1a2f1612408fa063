import { readFileSync } from "node:fs";
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import type { Poll, Polls } from "./polls.ts";

const VIEW_URI = "ui://polls/view";
const VIEW_HTML = readFileSync(new URL("./poll-view.html", import.meta.url), "utf8");

export function servePolls(polls: Polls): void {
  serveStdio(() => createPollServer(polls));
}

export function createPollServer(polls: Polls): McpServer {
  const server = new McpServer({ name: "polls", version: "1.0.0" });
  for (const add of [addShowTool, addChangingTools, addView]) {
    try {
      add(server, polls);
    } catch (error) {
      // An unfilled TODO throws. Carry on, so that you can try each part as soon as it is written.
      console.error(`${add.name} is left out. ${error}`);
    }
  }
  return server;
}

function addShowTool(server: McpServer, polls: Polls): void {
  // #region TODO 1: Register `show_poll`, and link it to the view at VIEW_URI.
  // The brief's table has its argument and who may call it. `polls.get` throws for an unknown id.
  const ids = polls.all.map(({ id }) => id).join(", ");
  server.registerTool(
    "show_poll",
    {
      description: `Shows a poll to the user, who can then vote in it. The polls are: ${ids}.`,
      inputSchema: z.object({ poll_id: z.string().describe("The id of the poll to show") }),
      annotations: { readOnlyHint: true },
      _meta: { ui: { resourceUri: VIEW_URI } },
    },
    ({ poll_id }) => pollResult(polls.get(poll_id)),
  );
  // #endregion
}

function pollResult(poll: Poll): CallToolResult {
  // #region TODO 1: Make the result that all three tools return: the poll as data, and as text.
  // The view gets the data. The text is all that the model, or a host without views, may ever see.
  const heading = poll.closed ? `${poll.question} (closed)` : poll.question;
  const lines = poll.options.map(({ label, votes }) => `- ${label}: ${votes}`);
  const text = [heading, ...lines].join("\n");
  return { content: [{ type: "text", text }], structuredContent: poll };
  // #endregion
}

function addChangingTools(server: McpServer, polls: Polls): void {
  // #region TODO 2: Register `vote` for views only, and `close_poll` for the model only.
  // A vote must come from a person's click, never from the model. A view must not close a poll.
  server.registerTool(
    "vote",
    {
      description: "Counts the user's vote for one option of an open poll.",
      inputSchema: z.object({
        poll_id: z.string().describe("The id of the poll"),
        option_id: z.string().describe("The id of the option that the user chose"),
      }),
      _meta: { ui: { visibility: ["app"] } },
    },
    ({ poll_id, option_id }) => pollResult(polls.vote(poll_id, option_id)),
  );
  server.registerTool(
    "close_poll",
    {
      description: "Ends the voting in a poll, and returns the final counts. It cannot be undone.",
      inputSchema: z.object({ poll_id: z.string().describe("The id of the poll to close") }),
      _meta: { ui: { visibility: ["model"] } },
    },
    ({ poll_id }) => pollResult(polls.close(poll_id)),
  );
  // #endregion
}

function addView(server: McpServer, polls: Polls): void {
  // #region TODO 3: Serve VIEW_HTML as the resource VIEW_URI, with its MIME type and its policy.
  // A host may read it once, before any call, and use it for every poll in `polls.all`.
  // The policy allows the origins of the polls' pictures, and nothing else.
  const mimeType = "text/html;profile=mcp-app";
  const origins = polls.all
    .flatMap(({ options }) => options.flatMap(({ picture }) => picture ?? []))
    .map((picture) => new URL(picture))
    // A data: URL has no origin, and needs no permission.
    .filter(({ protocol }) => protocol !== "data:")
    .map(({ origin }) => origin);
  // The host takes the policy from the contents. What the list of resources says is not enough.
  const _meta = { ui: { csp: { resourceDomains: [...new Set(origins)] } } };
  server.registerResource(
    "poll-view",
    VIEW_URI,
    { description: "A poll, with a button for each option", mimeType },
    () => ({ contents: [{ uri: VIEW_URI, mimeType, text: VIEW_HTML, _meta }] }),
  );
  // #endregion
}
