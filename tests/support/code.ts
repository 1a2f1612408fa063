import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { gradeLab } from "../../grader/engine/score/grade.ts";
import { freshSeed } from "../../grader/engine/score/result.ts";

export { partlyFilled } from "../../scripts/partly-filled.ts";

export interface Edit {
  /** Relative to the lab's folder. */
  file: string;
  /** Text that stands in the reference exactly once. */
  from: string;
  to: string;
}

/** A wrong solution: a small edit of the reference. */
export interface Mistake extends Edit {
  /** The slug of a mistake from public bug reports, or a name in the same style. */
  slug: string;
  /** Further edits that belong to it. */
  also?: Edit[];
  /** Ids of checks that must fail. */
  fails: string[];
  /** What the first of them must say. */
  says: RegExp;
}

/** The reference with edits in one lab. An edit with an empty `from` adds a file. */
export function edited(folder: string, ...edits: Edit[]) {
  const code = new Map(referenceCode());
  for (const { file, from, to } of edits) {
    const key = `${folder}/${file}`;
    const { path, text } = code.get(key) ?? { path: `/added/${key}`, text: "" };
    const found = from ? text.split(from).length - 1 : 1;
    if (found !== 1) throw new Error(`${key} has ${found} of: ${from}`);
    code.set(key, { path, text: text.replace(from, () => to) });
  }
  return code;
}

export async function graded(folder: string, code, options = {}) {
  const seed = freshSeed();
  return { seed, ...(await gradeLab(await loadLab(folder), code, { seed, ...options })) };
}

/** The checks that did not pass cleanly, in a form that makes a readable assertion failure. */
export function complaints({ checks, seed }) {
  return checks
    .filter(({ status }) => status !== "pass")
    .map(({ id, message }) => `${id} (seed ${seed}): ${message}`);
}
