import { createInterface } from "node:readline/promises";
import type { Tester } from "../engine/converse/tester.ts";
import { loadLab } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import { workspaceCode } from "../engine/pick/sources.ts";
import { paragraphs } from "../engine/report/terminal.ts";
import { color, plain } from "../engine/report/text.ts";
import { type Difference, differencesFromReference } from "../learn/differences.ts";
import { progress } from "../learn/progress.ts";
import { currentVerdict } from "../learn/verdicts.ts";

export async function solution(name: string, { yes }: { yes?: boolean }): Promise<void> {
  const lab = await loadLab<Tester>(name);
  const own = workspaceCode();
  const differences = differencesFromReference(lab, own);
  if (!yes) {
    await currentVerdict(lab, own);
    if (!progress.read().labs[lab.id]?.passed && !(await confirmSpoiler(lab.folder))) return;
  }
  const legend = `${color.red("- yours")}  ${color.green("+ the reference")}`;
  console.log(
    differences.length
      ? paragraphs([[legend], ...differences.map(differenceLines)])
      : "Your code is the reference, line for line.",
  );
}

async function confirmSpoiler(folder: string): Promise<boolean> {
  const situation = `You have not passed ${folder} yet.`;
  if (!process.stdin.isTTY)
    throw new UsageError(`${situation} Add --yes to see its solution anyway.`);
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl+C and Ctrl+D mean no.
  const answer = await terminal
    .question(`${situation} Show its solution anyway? [y/N] `)
    .catch(() => "");
  terminal.close();
  return /^y/i.test(answer.trim());
}

function differenceLines({ location, lines }: Difference): string[] {
  const paint = (line: string) => ({ "+": color.green, "-": color.red })[line.charAt(0)] ?? String;
  return [color.bold(location), ...lines.map((line) => paint(line)(plain(line)))];
}
