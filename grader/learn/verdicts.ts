// The learner's latest result for each lab, shared by every command and by the web page.

import * as v from "valibot";
import type { Tester } from "../engine/converse/tester.ts";
import type { Lab, LabName } from "../engine/course/lab.ts";
import type { Code } from "../engine/pick/code.ts";
import { fingerprint, kitHash } from "../engine/pick/fingerprint.ts";
import { workspaceCode } from "../engine/pick/sources.ts";
import type { GradeOptions } from "../engine/score/attempt.ts";
import { freshSeed, isFull, type LabResult } from "../engine/score/result.ts";
import { keepFact, keptFact } from "./kit-facts.ts";
import { progress } from "./progress.ts";
import { Store } from "./store.ts";

/** A result, with the seed and the code that it came from. */
export interface GradedWork {
  result: LabResult;
  seed: number;
  fingerprint: string;
}

const Saved = v.object({
  verdict: v.optional(v.custom<GradedWork>((it) => typeof it === "object")),
});
const savedVerdict = (id: string) => new Store(`results/${id}.json`, 1, Saved);

/** Changes with anything that could change the lab's result. */
export function workFingerprint(lab: LabName & { earlier: LabName[] }, code: Code): string {
  const name = `kit-${lab.id}`;
  return fingerprint(keptFact(name, v.string()) ?? keepFact(name, kitHash(lab)), lab, code);
}

/** Grades on the lab's held seed. A first pass counts only once a fresh seed confirms it. */
export async function judgeWork(
  lab: Lab<Tester>,
  code: Code,
  options: Omit<GradeOptions, "seed"> = {},
): Promise<GradedWork> {
  const { gradeLab } = await import("../engine/score/grade.ts");
  const gradeOn = async (seed: number): Promise<GradedWork> => {
    const result = await gradeLab(lab, code, { ...options, seed });
    return { result, seed, fingerprint: workFingerprint(lab, code) };
  };
  const before = progress.read().labs[lab.id];
  const verdict = await gradeOn(before?.seed ?? freshSeed());
  const isNewPass = isFull(verdict.result) && before !== undefined && !isFull(before);
  return isNewPass ? gradeOn(freshSeed()) : verdict;
}

/** `current` becomes the lab that is being worked on. */
export function remember(verdicts: GradedWork[], current?: string): void {
  for (const verdict of verdicts)
    savedVerdict(verdict.result.id).write({ verdict }, { fsync: false });
  progress.update((data) => {
    const { labs } = data;
    data.current = current ?? data.current;
    for (const { result, seed, fingerprint } of verdicts) {
      const { id, score, max } = result;
      const passed = isFull(result) || labs[id]?.passed === true;
      labs[id] = { ...labs[id], score, max, passed, seed, fingerprint };
    }
  });
}

/** The verdict on the code as it is now. It grades only if the code has changed since the last. */
export async function currentVerdict(
  lab: Lab<Tester>,
  code = workspaceCode(),
): Promise<GradedWork> {
  const saved = savedVerdict(lab.id).read().verdict;
  if (saved?.fingerprint === workFingerprint(lab, code)) return saved;
  const verdict = await judgeWork(lab, code);
  remember([verdict]);
  return verdict;
}
