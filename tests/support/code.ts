import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { gradeLab } from "../../grader/engine/score/grade.ts";
import { freshSeed } from "../../grader/engine/score/result.ts";
import { applyEdit, type Edit } from "./edits.ts";

export { partlyFilled } from "../../scripts/partly-filled.ts";

/** The reference with edits in one lab. An edit with an empty `from` adds a file. */
export function edited(folder: string, ...edits: Edit[]) {
  const code = new Map(referenceCode());
  for (const edit of edits) {
    const key = `${folder}/${edit.file}`;
    const { path = `/added/${key}`, text } = code.get(key) ?? {};
    code.set(key, { path, text: applyEdit(text, edit) });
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
