import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { building } from "./building.ts";
import { parsing } from "./parsing.ts";

export default {
  title: "JSON-RPC messages",
  summary: "Build and parse the messages that everything else is made of.",
  revision: "both",
  minutes: 30,
  run: { main: "demo.ts" },
  // Messages are built one at a time here, so there is no conversation to judge.
  waive: "all",
  awkwardValues: true,
  checks: [...building, ...parsing, ...awkward],
} satisfies Lab;
