// `check LAB CHECK...`. What it finds is shown and never stored, since it is not the lab's score.

import type { Tester } from "../engine/converse/tester.ts";
import {
  isNamed,
  labNames,
  loadLab,
  missingLabs,
  unreleasedLabs,
} from "../engine/course/catalogue.ts";
import { byCategory, type RubricItem, rubric } from "../engine/score/points.ts";
import { isMistake, type Result, total } from "../engine/score/result.ts";
import { findCheck } from "./find-check.ts";

/** The checks that are named after a lab. Undefined if every word names a lab. */
export async function namedChecks([first, ...rest]: string[]): Promise<RubricItem[] | undefined> {
  if (first === undefined || rest.length === 0) return undefined;
  const labs = [...labNames(), ...missingLabs(), ...unreleasedLabs()];
  const noLab = rest.find((word) => !labs.some((lab) => isNamed(lab, word)));
  if (noLab === undefined) return undefined;
  const lab = await loadLab<Tester>(first);
  const preface = `There is no lab "${noLab}". `;
  return rest.map((word) => findCheck(rubric(lab), lab.folder, word, preface));
}

/** The ids to run. Undefined means all, since some checks depend on all the others. */
export function idsToRun(named: RubricItem[]): string[] | undefined {
  return named.some(({ keeps }) => keeps) ? undefined : named.map(({ id }) => id);
}

/** Keeps the named checks, and what the grader's own checks found wrong in their conversations. */
export function narrowed(result: Result, named: RubricItem[]): Result {
  const isNamedCheck = (wanted?: string) => named.some(({ id }) => id === wanted);
  const labs = result.labs.map((lab) => {
    const checks = lab.checks.filter(
      (check) => isNamedCheck(check.id) || (isMistake(check) && isNamedCheck(check.seenIn)),
    );
    return { ...lab, ...total(checks), categories: byCategory(checks), checks };
  });
  return { ...result, ...total(labs), labs };
}
