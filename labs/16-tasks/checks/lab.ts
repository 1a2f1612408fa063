import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { creating } from "./creating.ts";
import { ending } from "./ending.ts";
import { following } from "./following.ts";
import { givingUp } from "./giving-up.ts";
import { input } from "./input.ts";
import { polling } from "./polling.ts";

export default {
  title: "Tasks",
  summary: "Work that continues after its request: create, poll, supply input, cancel, expire.",
  revision: "2026-07-28",
  minutes: 110,
  needs: ["stateless", "round-trips"],
  run: { main: "demo.ts" },
  awkwardValues: true,
  checks: [...creating, ...polling, ...input, ...ending, ...following, ...givingUp, ...awkward],
} satisfies Lab;
