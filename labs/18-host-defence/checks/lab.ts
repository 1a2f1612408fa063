import type { Lab } from "../../../grader/author.ts";
import { flows, gaps, hints } from "./calls.ts";
import { offers, pins } from "./definitions.ts";
import { paths } from "./paths.ts";
import { scopes } from "./scopes.ts";

export default {
  title: "Defending the host",
  summary:
    "Pinned tools, tracked data flows, narrow scopes and confined paths, against hostile servers.",
  revision: "both",
  minutes: 120,
  needs: ["chat-host"],
  packages: ["@modelcontextprotocol/server", "zod"],
  // Every message here is written by the SDK, or by the code of an earlier lab.
  waive: "all",
  run: { main: "main.ts" },
  checks: [pins, offers, hints, flows, gaps, scopes, paths].flat(),
} satisfies Lab;
