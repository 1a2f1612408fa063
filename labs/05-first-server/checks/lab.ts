import type { Lab } from "../../../grader/author.ts";
import { awkwardMessages, calls, eras, listing } from "./echo.ts";
import { awkwardPaths, entry } from "./entry.ts";

export default {
  title: "Your first server",
  summary: "An echo tool on the official SDK, and the entry that makes a host start it.",
  revision: "both",
  minutes: 30,
  packages: ["@modelcontextprotocol/server", "@modelcontextprotocol/sdk", "zod"],
  programs: { main: "main.ts" },
  run: { main: "main.ts", server: "pkb" },
  takesCommand: true,
  awkwardValues: true,
  checks: [eras, listing, calls, entry, awkwardMessages, awkwardPaths].flat(),
} satisfies Lab;
