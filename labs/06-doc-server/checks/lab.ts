import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { editing } from "./editing.ts";
import { completions, prompts } from "./prompts.ts";
import { lifecycle, reading } from "./reading.ts";
import { resources } from "./resources.ts";

export default {
  title: "A document server",
  summary: "Tools, resources, a template, a prompt and completion, on the official SDK.",
  revision: "both",
  minutes: 60,
  packages: ["@modelcontextprotocol/server", "@modelcontextprotocol/sdk", "zod"],
  programs: { main: "main.ts" },
  run: { main: "main.ts", server: "docs" },
  takesCommand: true,
  awkwardValues: true,
  checks: [lifecycle, reading, editing, resources, prompts, completions, awkward].flat(),
} satisfies Lab;
