import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { folderOf } from "../../grader/engine/pick/code.ts";
import { referenceCode, skeletonCode } from "../../grader/engine/pick/sources.ts";
import { gradeLab } from "../../grader/engine/score/grade.ts";
import { freshSeed } from "../../grader/engine/score/result.ts";
import { applyEdit, type Edit } from "./edits.ts";

export { partlyFilled } from "../../scripts/partly-filled.ts";

export const RPC = "01-json-rpc/jsonrpc.ts";
export const solved = (key = RPC) => referenceCode().get(key).text;
export const untouched = (key = RPC) => skeletonCode().get(key).text;
/** Lab 01's file, with its first two TODOs filled. */
export const halfSolved = () => skeletonCode((label) => label < "3").get(RPC).text;

export function solvedLabs(...folders: string[]) {
  return new Map([...referenceCode()].filter(([key]) => folders.includes(folderOf(key))));
}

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

export const failures = ({ checks }) => checks.filter(({ status }) => status === "fail");

/** The ids of the checks that have this status. */
export function withStatus({ checks }, wanted: string): string[] {
  return checks.filter(({ status }) => status === wanted).map(({ id }) => id);
}

/** The checks that did not pass cleanly, in a form that makes a readable assertion failure. */
export function complaints({ checks, seed }) {
  return checks
    .filter(({ status }) => status !== "pass")
    .map(({ id, message }) => `${id} (seed ${seed}): ${message}`);
}
