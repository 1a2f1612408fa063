// `npm run lab -- LAB [--solution]`: one lab under vitest, with no shell syntax for variables.

import { Command } from "commander";
import { execa } from "execa";
import { reportFault } from "../grader/cli/faults.ts";
import { findLab } from "../grader/engine/course/catalogue.ts";
import { ROOT } from "../grader/engine/course/paths.ts";

await new Command("npm run lab --")
  .argument("<lab>", "an id, a number or a folder")
  .option("--solution", "test the reference instead")
  .action(async (lab: string, { solution }: { solution?: boolean }) => {
    const { exitCode } = await execa("vitest", ["run", `labs/${findLab(lab).folder}/`], {
      cwd: ROOT,
      env: { LAB_MODULE: solution ? "solution" : "skeleton" },
      preferLocal: true,
      stdio: "inherit",
      reject: false,
    });
    process.exitCode = exitCode ?? 1;
  })
  .parseAsync()
  .catch((error) => process.exit(reportFault(error)));
