import type { Tester } from "../engine/converse/tester.ts";
import type { Check } from "../engine/course/lab.ts";

type SharedField = "category" | "points" | "about" | "rule" | "awkward" | "keeps";

/** Checks that have some fields in common. A check's own field wins over the shared one. */
export function checkGroup<Field extends SharedField>(
  shared: Pick<Check<Tester>, Field>,
  checks: NoInfer<Omit<Check<Tester>, Field> & Partial<Check<Tester>>>[],
): Check<Tester>[] {
  // TypeScript cannot see that the picked fields and the omitted ones make a whole check.
  return checks.map((check) => ({ ...shared, ...check }) as Check<Tester>);
}
