import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { diffLines } from "diff";
import { execa } from "execa";
import type { LabName } from "../../grader/engine/course/lab.ts";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { referenceOf, skeletonCode } from "../../grader/engine/pick/sources.ts";
import { newerNodeEnv } from "../../grader/engine/run/newer-node.ts";
import { clip } from "../../grader/engine/wire/json.ts";

const STRYKER = "@stryker-mutator/instrumenter@10.3.0";

export interface Mutant {
  /** The file, as a key of the code. */
  key: string;
  /** That file's whole text, mutated. */
  text: string;
  line: number;
  /** Readable, and the same when the code around it moves. */
  name: string;
}

interface Position {
  line: number;
  column: number;
}

interface StrykerMutant {
  fileName: string;
  mutatorName: string;
  replacement: string;
  location: { start: Position; end: Position };
}

/** Stryker's mutants of the lines that a student writes: those that the skeleton lacks. */
export async function mutantsOf(lab: LabName): Promise<Mutant[]> {
  const [reference, skeleton] = [referenceOf([lab]), skeletonCode()];
  const written = new Map(
    [...reference].map(([key, { text }]) => [key, addedLines(skeleton.get(key)?.text ?? "", text)]),
  );
  const files = [...reference]
    .filter(([key]) => written.get(key)?.size)
    .map(([name, { text }]) => ({ name, content: text, mutate: true }));
  const seen = new Map<string, number>();

  return (await instrument(files))
    .filter(({ fileName, location }) => written.get(fileName)?.has(location.start.line))
    .map(({ fileName: key, mutatorName, replacement, location: { start, end } }) => {
      const source = reference.get(key)?.text ?? "";
      const [from, to] = [offsetIn(source, start), offsetIn(source, end)];
      // A weaker operator would otherwise capture its neighbours.
      const spliced = mutatorName.match(/^(Logical|Arithmetic)Operator$/)
        ? `(${replacement})`
        : replacement;
      const brief = (code: string) => clip(code.replace(/\s+/g, " "), 60);
      const name = `${key.slice(lab.folder.length + 1)}: ${brief(source.slice(from, to))} → ${brief(replacement)}`;
      const count = (seen.get(name) ?? 0) + 1;
      seen.set(name, count);
      const text = source.slice(0, from) + spliced + source.slice(to);
      return { key, text, line: start.line + 1, name: count > 1 ? `${name} (${count})` : name };
    });
}

async function instrument(files: object[]): Promise<StrykerMutant[]> {
  const folder = join(ROOT, ".cache", "stryker");
  if (!existsSync(join(folder, "node_modules"))) {
    mkdirSync(folder, { recursive: true });
    await execa("npm", ["install", "--prefix", folder, STRYKER]);
  }
  const script = join(folder, "instrument.mjs");
  copyFileSync(new URL("instrument.mjs", import.meta.url), script);
  const input = JSON.stringify(files);
  return JSON.parse((await execa("node", [script], { input, env: await newerNodeEnv() })).stdout);
}

/** Counted from 0, as Stryker does. */
function addedLines(before: string, after: string): Set<number> {
  const added = new Set<number>();
  let line = 0;
  for (const change of diffLines(before, after).filter(({ removed }) => !removed)) {
    for (const end = line + change.count; line < end; line++) if (change.added) added.add(line);
  }
  return added;
}

function offsetIn(text: string, { line, column }: Position): number {
  return text.split("\n", line).reduce((sum, each) => sum + each.length + 1, column);
}
