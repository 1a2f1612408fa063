// The checks' use of `doctor`. It is large, so it loads only when a check needs it.

import { launchServer, scratchFolder, type Tester } from "../../../grader/author.ts";
import type { Finding } from "../../../grader/workbench/doctor/for-checks.ts";
import { inFolder, startOn, testData } from "./session.ts";
import { survey } from "./survey.ts";

export function loadDoctor(t: Tester) {
  return t.graderWork(import("../../../grader/workbench/doctor/for-checks.ts"));
}

/** All of doctor's errors. Of the server's tools it calls those of the examples, and no others. */
export async function doctorsErrors(t: Tester): Promise<Finding[]> {
  const { steps } = await survey(t);
  const { errorsOf } = await loadDoctor(t);
  const files = testData(t);
  const folder = await scratchFolder(t, files);
  const calls = steps.map(({ example }) => ({
    name: example.tool,
    arguments: inFolder(example.arguments, folder),
  }));
  const errors = errorsOf(calls, {
    async start(events) {
      await folder.remove(".");
      await folder.write({ ".": null, ...files });
      const server = await launchServer(t, startOn(folder), events);
      // A program that runs in the sandbox's own process has no exit for doctor to wait for.
      const exit = () => t.command ?? events.exit({ status: 0, signal: null });
      t.cleanUp(server.end);
      return { ...server, end: () => Promise.all([server.end(), exit()]) };
    },
  });
  return t.graderWork(errors);
}

export function isAboutOutput(rule: string): boolean {
  return rule === "output-schema-unfulfilled" || rule === "result-for-models";
}

/** Fails with the first finding and the messages that show it, if there is one. */
export function refuse(t: Tester, [first, ...more]: Finding[]): void {
  if (!first) return;
  for (const entry of first.exchange ?? []) t.transcript.add(entry);
  const rest = more.length > 0 ? ` doctor has ${more.length} more of this kind.` : "";
  t.fail(`${first.message} (doctor's rule ${first.rule}: ${first.says})${rest}`);
}
