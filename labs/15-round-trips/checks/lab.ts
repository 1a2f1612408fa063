import type { Lab } from "../../../grader/author.ts";
import { answering } from "./answering.ts";
import { asking } from "./asking.ts";
import { awkward } from "./awkward.ts";
import { binding } from "./binding.ts";
import { clients } from "./clients.ts";
import { retrying } from "./retrying.ts";
import { state } from "./state.ts";

export default {
  title: "Round trips",
  summary: "Ask for input with input_required, sign the state, and retry as a client.",
  revision: "2026-07-28",
  minutes: 90,
  needs: ["ask-the-client", "stateless"],
  run: { main: "demo.ts", server: "rail", serverArgs: ["--stdio"] },
  awkwardValues: true,
  checks: [...asking, ...state, ...binding, ...clients, ...retrying, ...answering, ...awkward],
} satisfies Lab;
