import type { Lab } from "../../../grader/author.ts";
import { asking } from "./asking.ts";
import { awkwardHost } from "./awkward-host.ts";
import { awkwardServer } from "./awkward-server.ts";
import { confirming } from "./confirming.ts";
import { declared } from "./declared.ts";
import { elicits } from "./elicits.ts";
import { forms } from "./forms.ts";
import { offers } from "./offers.ts";
import { pages } from "./pages.ts";
import { roots } from "./roots.ts";
import { sampling } from "./sampling.ts";

export default {
  title: "Ask the client",
  summary: "The server asks: elicitation, sampling and roots, on both ends.",
  revision: "2025-11-25",
  minutes: 90,
  needs: ["json-rpc", "server", "client"],
  run: { main: "demo.ts" },
  awkwardValues: true,
  checks: [
    asking,
    declared,
    elicits,
    confirming,
    forms,
    pages,
    sampling,
    roots,
    offers,
    awkwardServer,
    awkwardHost,
  ].flat(),
} satisfies Lab;
