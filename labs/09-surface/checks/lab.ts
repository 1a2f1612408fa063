import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { helpdesk } from "./helpdesk.ts";
import { PART_TWO } from "./helpdesk-client.ts";
import { claims, lists } from "./listing.ts";
import { maps } from "./maps.ts";

export default {
  title: "A server's surface",
  summary: "Map what a server claims and what it has, then give each feature the right primitive.",
  revision: "both",
  minutes: 60,
  packages: ["@modelcontextprotocol/client", "@modelcontextprotocol/server", "zod"],
  programs: { main: "serve-helpdesk.ts" },
  run: { main: "main.ts", server: "helpdesk", serverMain: "serve-helpdesk.ts" },
  awkwardValues: true,
  checks: [
    claims,
    lists,
    maps,
    helpdesk.map((check) => ({ ...check, task: PART_TWO })),
    awkward,
  ].flat(),
} satisfies Lab;
