import type { Lab } from "../../../grader/author.ts";
import { answering } from "./answering.ts";
import { asking } from "./asking.ts";
import { clients } from "./clients.ts";
import { retrying } from "./retrying.ts";
import { state } from "./state.ts";

export default {
  title: "Round trips",
  summary: "Ask for input with input_required, sign the state, and retry as a client.",
  revision: "2026-07-28",
  minutes: 90,
  needs: ["ask-the-client", "stateless"],
  run: { main: "demo.ts" },
  checks: [...asking, ...state, ...clients, ...retrying, ...answering],
} satisfies Lab;
