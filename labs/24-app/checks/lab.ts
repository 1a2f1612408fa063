import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { messages } from "./messages.ts";
import { resource } from "./resource.ts";
import { showing } from "./showing.ts";
import { changingTools, showTool } from "./tools.ts";
import { modelContext, voting } from "./voting.ts";

export default {
  title: "A tool with a view",
  summary:
    "An MCP Apps view: its resource and policy, the handshake, and a button that calls a tool.",
  revision: "both",
  minutes: 90,
  packages: ["@modelcontextprotocol/server", "zod"],
  programs: { main: "main.ts" },
  run: { main: "main.ts", server: "polls" },
  awkwardValues: true,
  checks: [
    showTool,
    changingTools,
    resource,
    messages,
    showing,
    voting,
    modelContext,
    awkward,
  ].flat(),
} satisfies Lab;
