import type { Lab } from "../../../grader/author.ts";
import { argumentChecks } from "./arguments.ts";
import { definitions, output } from "./definitions.ts";
import { coverage, enough, eras, examplesWork } from "./examples-work.ts";
import { pathChecks } from "./paths.ts";
import { readOnly } from "./read-only.ts";
import { withDataInCommand } from "./session.ts";

const checks = [
  [eras, examplesWork, definitions],
  [enough, coverage, argumentChecks, output, readOnly, pathChecks],
];

export default {
  title: "Your own server",
  summary: "A server of your own idea, with example calls, graded by what any good server does.",
  revision: "both",
  minutes: 100,
  packages: ["@modelcontextprotocol/server", "@modelcontextprotocol/sdk", "zod"],
  programs: { main: "main.ts" },
  run: { main: "main.ts", server: "yours" },
  takesCommand: true,
  ownDesign: true,
  // doctor applies the wire rules, so they are charged there.
  waive: "all",
  // One check may run all of the examples several times.
  patience: 4,
  checks: checks.flat(2).map(withDataInCommand),
} satisfies Lab;
