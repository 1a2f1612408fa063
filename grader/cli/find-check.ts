import { UsageError } from "../engine/course/errors.ts";

/** Accepts a check's id, or words that only its title has. */
export function findCheck<Check extends { id: string; title: string }>(
  checks: Check[],
  folder: string,
  wanted: string,
  preface = "",
): Check {
  const words = wanted.toLowerCase();
  const titled = checks.filter(({ title }) => title.toLowerCase().includes(words));
  const found = checks.find(({ id }) => id === words) ?? (titled.length === 1 && titled[0]);
  if (found) return found;
  const problem = titled.length > 1 ? "Several checks fit" : `${preface}No check of ${folder} fits`;
  const choices = (titled.length > 1 ? titled : checks).map(
    ({ id, title }) => `\n  ${id.padEnd(24)} ${title}`,
  );
  throw new UsageError(`${problem} "${wanted}". Name one of these:${choices.join("")}`);
}
