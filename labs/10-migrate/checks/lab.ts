import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { behaviour } from "./behaviour.ts";
import { moving } from "./moving.ts";
import { surface } from "./surface.ts";

export default {
  title: "From SDK 1.x to 2.x",
  summary: "Move a working server to the 2.x packages, so that it serves both eras.",
  revision: "both",
  minutes: 45,
  packages: ["@modelcontextprotocol/server", "@modelcontextprotocol/sdk", "zod"],
  programs: { main: "main.ts" },
  run: { main: "main.ts", server: "stockroom" },
  awkwardValues: true,
  checks: [moving, surface, behaviour, awkward]
    .flat()
    .map((check) => ({ ...check, task: "Move stockroom.ts, as the brief describes" })),
} satisfies Lab;
