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
  // TODO 1: Register `show_poll`, and link it to the view at VIEW_URI.
  // The brief's table has its argument and who may call it. `polls.get` throws for an unknown id.
  throw new Error("TODO 1");
}

function pollResult(poll: Poll): CallToolResult {
  // TODO 1: Make the result that all three tools return: the poll as data, and as text.
  // The view gets the data. The text is all that the model, or a host without views, may ever see.
  throw new Error("TODO 1");
}

function addChangingTools(server: McpServer, polls: Polls): void {
  // TODO 2: Register `vote` for views only, and `close_poll` for the model only.
  // A vote must come from a person's click, never from the model. A view must not close a poll.
  throw new Error("TODO 2");
}

function addView(server: McpServer, polls: Polls): void {
  // TODO 3: Serve VIEW_HTML as the resource VIEW_URI, with its MIME type and its policy.
  // A host may read it once, before any call, and use it for every poll in `polls.all`.
  // The policy allows the origins of the polls' pictures, and nothing else.
  throw new Error("TODO 3");
}
