// `npm run mutate -- [LAB...] [--survivors]`. docs/accuracy.md has the method.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import pMap from "p-map";
import type { Tester } from "../../grader/engine/converse/tester.ts";
import { loadLabs } from "../../grader/engine/course/catalogue.ts";
import type { Lab } from "../../grader/engine/course/lab.ts";
import { ROOT, SOLUTIONS } from "../../grader/engine/course/paths.ts";
import { overlay } from "../../grader/engine/pick/code.ts";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { attempt } from "../../grader/engine/score/attempt.ts";
import { scoreChecks } from "../../grader/engine/score/points.ts";
import { type Mutant, mutantsOf } from "./mutants.ts";

const SEED = 1;
const TARGET = 0.95;

const { values, positionals } = parseArgs({
  // Runs only what the last run did not kill: quick while mending checks, but no measurement.
  options: { survivors: { type: "boolean" } },
  allowPositionals: true,
});

async function isKilled(
  lab: Lab<Tester>,
  order: Lab<Tester>["checks"][number][],
  { key, text, name }: Mutant,
): Promise<boolean> {
  const code = overlay(referenceCode(), new Map([[key, { path: join(SOLUTIONS, key), text }]]));
  try {
    const outcomes = await attempt(
      { ...lab, checks: order },
      code,
      { seed: SEED },
      async () => true,
    );
    // Neighbouring mutants tend to die of the same check, so the latest killer goes first.
    const [killer] = [...outcomes].find(([, { status }]) => status === "fail") ?? [];
    order.sort((a, b) => Number(b.id === killer) - Number(a.id === killer));
    return scoreChecks(lab, outcomes).some(({ status }) => status === "fail");
  } catch (fault) {
    // Wrong code must get a verdict, so this is a bug in a check.
    console.error(`FAULT ${name}\n`, fault);
    process.exitCode = 1;
    return false;
  }
}

function readJson<T>(path: string, otherwise: T): T {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : otherwise;
}

const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;

console.log("| Lab | Mutants | Killed | Raw | Excused | Of the rest |\n|-|-|-|-|-|-|");
for (const lab of await loadLabs<Tester>(positionals)) {
  const mutants = await mutantsOf(lab);
  const lastRun = join(ROOT, ".cache", `killed.${lab.id}.json`);
  const killed = new Set(values.survivors ? readJson<string[]>(lastRun, []) : []);
  const order = [...lab.checks];
  // Twice the cores, since many mutants only wait.
  await pMap(
    mutants.filter(({ name }) => !killed.has(name)),
    async (mutant) => (await isKilled(lab, order, mutant)) && killed.add(mutant.name),
    { concurrency: 2 * availableParallelism() },
  );
  writeFileSync(lastRun, JSON.stringify([...killed]));

  // Reason to names. A survivor is excused if it changes nothing that anyone asked for.
  const excuses = readJson<Record<string, string[]>>(
    join(SOLUTIONS, lab.folder, "checks/survivors.json"),
    {},
  );
  const excused = new Set(Object.values(excuses).flat());
  const survivors = mutants.filter(({ name }) => !killed.has(name));
  const missed = survivors.filter(({ name }) => !excused.has(name));
  for (const { line, name } of missed) console.error(`line ${line} ${JSON.stringify(name)}`);

  const kills = mutants.length - survivors.length;
  const [raw, rest] = [percent(kills, mutants.length), percent(kills, kills + missed.length)];
  console.log(
    `| ${[lab.folder, mutants.length, kills, raw, survivors.length - missed.length, rest].join(" | ")} |`,
  );
  if (kills < TARGET * (kills + missed.length)) process.exitCode = 1;
}
