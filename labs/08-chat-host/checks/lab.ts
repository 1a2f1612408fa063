import type { Lab } from "../../../grader/author.ts";
import { connecting, listing } from "./fleet.ts";
import { commands, completion, mentions } from "./input.ts";
import { loop } from "./loop.ts";
import { parts } from "./parts.ts";
import { offering, running } from "./toolbox.ts";

export default {
  title: "A chat host",
  summary: "The model loop over several servers, with consent, @mentions and /commands.",
  revision: "both",
  minutes: 120,
  needs: ["doc-client"],
  run: { main: "main.ts" },
  checks: [
    connecting,
    listing,
    offering,
    parts,
    running,
    loop,
    mentions,
    commands,
    completion,
  ].flat(),
} satisfies Lab;
