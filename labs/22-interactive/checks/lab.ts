import type { Lab } from "../../../grader/author.ts";
import { addresses } from "./addresses.ts";
import { answers } from "./answers.ts";
import { awkward } from "./awkward.ts";
import { confirming } from "./confirming.ts";
import { drafts } from "./drafts.ts";
import { mailbox } from "./mailbox.ts";
import { pausing } from "./pausing.ts";
import { sending } from "./sending.ts";

export default {
  title: "An interactive server",
  summary: "Progress, cancellation, state handles and questions to the user, on the official SDK.",
  revision: "both",
  minutes: 100,
  packages: ["@modelcontextprotocol/server", "zod"],
  run: { main: "main.ts", server: "mailer" },
  awkwardValues: true,
  twoProcesses: true,
  checks: [addresses, drafts, confirming, answers, sending, mailbox, pausing, awkward].flat(),
} satisfies Lab;
