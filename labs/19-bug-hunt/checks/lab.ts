import { huntChecks, type Lab } from "../../../grader/author.ts";
import { BUGS } from "./bugs.ts";
import { Server } from "./server.ts";
import { TRAITS } from "./styles.ts";
import { VARIANTS } from "./variants.ts";

export default {
  title: "Bug hunt",
  summary: "Write wire tests that pass on correct servers, and catch the bugs planted in others.",
  revision: "2025-11-25",
  minutes: 90,
  // Sending what is wrong on purpose is the job here.
  waive: "all",
  longChecks: true,
  checks: huntChecks({
    bugs: BUGS,
    variants: VARIANTS,
    traits: TRAITS,
    // A test that guesses gets all of them right less than once in 18,000 times.
    retrials: 6,
    newServer: (setup) => new Server(setup),
  }),
} satisfies Lab;
