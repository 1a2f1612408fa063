import type { Lab } from "../../../grader/author.ts";
import { awkwardChecks } from "./awkward.ts";
import { flows, gaps, hints } from "./calls.ts";
import { concerns, forwarding } from "./decisions.ts";
import { offers, pins } from "./definitions.ts";
import { paths } from "./paths.ts";
import { reviews } from "./reviews.ts";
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
  awkwardValues: true,
  checks: [
    pins,
    reviews,
    offers,
    hints,
    flows,
    concerns,
    gaps,
    forwarding,
    scopes,
    paths,
    awkwardChecks,
  ].flat(),
} satisfies Lab;
