// `npm run soak -- [LAB...] [--seeds N]`: with every core busy, the reference must get full marks
// and a half-filled skeleton the same score, whatever the seed.

import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";
import type { Tester } from "../grader/engine/converse/tester.ts";
import { loadLabs } from "../grader/engine/course/catalogue.ts";
import { referenceCode } from "../grader/engine/pick/sources.ts";
import { gradeLab } from "../grader/engine/score/grade.ts";
import { halfDone } from "./partly-filled.ts";

const { values, positionals } = parseArgs({
  options: { seeds: { type: "string", default: "50" } },
  allowPositionals: true,
});
for (let core = 0; core < availableParallelism(); core++) new Worker("for (;;);", { eval: true });

let isSteady = true;
for (const lab of await loadLabs<Tester>(positionals)) {
  const partial = halfDone(lab);
  const [failures, halfScores] = [[] as string[], new Set<number>()];

  for (let seed = 1; seed <= Number(values.seeds); seed++) {
    const [solved, half] = await Promise.all([
      gradeLab(lab, referenceCode(), { seed }),
      gradeLab(lab, partial, { seed }),
    ]);
    halfScores.add(half.score);
    for (const { id, status, message } of solved.checks) {
      if (status === "fail") failures.push(`\n  seed ${seed}, ${id}: ${message}`);
    }
  }
  const reference = failures.length === 0 ? "full marks" : failures.join("");
  console.log(`${lab.folder}: half done ${[...halfScores].join(" or ")}, reference ${reference}`);
  isSteady &&= failures.length === 0 && halfScores.size === 1;
}
process.exit(isSteady ? 0 : 1);
