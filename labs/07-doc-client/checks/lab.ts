import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { awkwardClients } from "./awkward-clients.ts";
import { awkwardReading } from "./awkward-reading.ts";
import { prompts, tools } from "./calls.ts";
import { changes, closing, opening } from "./lifecycle.ts";
import { pages, suggestions } from "./lists.ts";
import { reading } from "./reading.ts";

export default {
  title: "A client for the document server",
  summary: "Tools, prompts, resources by MIME type, pages and a clean close, on the official SDK.",
  revision: "both",
  minutes: 60,
  packages: ["@modelcontextprotocol/client"],
  run: { main: "main.ts" },
  awkwardValues: true,
  checks: [
    opening,
    tools,
    prompts,
    reading,
    pages,
    suggestions,
    changes,
    closing,
    awkward,
    awkwardReading,
    awkwardClients,
  ].flat(),
} satisfies Lab;
