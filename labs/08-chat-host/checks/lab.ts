import type { Lab } from "../../../grader/author.ts";
import { awkwardCalls } from "./awkward-calls.ts";
import { awkwardInput } from "./awkward-input.ts";
import { commands } from "./commands.ts";
import { completion } from "./completion.ts";
import { connecting, listing } from "./fleet.ts";
import { loop } from "./loop.ts";
import { mentions } from "./mentions.ts";
import { offering } from "./offer.ts";
import { parts } from "./parts.ts";
import { running } from "./toolbox.ts";

export default {
  title: "A chat host",
  summary: "The model loop over several servers, with consent, @mentions and /commands.",
  revision: "both",
  minutes: 120,
  needs: ["doc-client"],
  run: { main: "main.ts" },
  awkwardValues: true,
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
    awkwardCalls,
    awkwardInput,
  ].flat(),
} satisfies Lab;
