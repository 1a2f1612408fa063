import { isAbsolute, join, relative, sep } from "node:path";
import { ROOT } from "../root.js";

export { ROOT };
export const LABS = join(ROOT, "labs");
export const SOLUTIONS = join(ROOT, "solutions");
export const SYLLABUS = join(ROOT, "course", "syllabus.json");
/** At a workspace's root: copies of what is in `labs/` at first, where `solutions/` cannot give it. */
export const KEPT_SKELETONS = ".skeletons";
/** At a workspace's root: what `init` and `update` last put there. */
export const LOCK_FILE = "mcplab.lock";

/** The path below `folder`, with forward slashes, or undefined if it lies elsewhere. */
export function pathInside(folder: string, path: string): string | undefined {
  const parts = relative(folder, path).split(sep);
  return parts[0] === ".." || isAbsolute(parts.join(sep)) ? undefined : parts.join("/");
}

/** A path as a person would type it from here. */
export function displayPath(path: string): string {
  return pathInside(process.cwd(), path) ?? path;
}

/** Its name inside labs/, and so at the top of a submission. */
export const FINAL_ANSWERS = "final-answers.json";

/** The questions of the final, from the root. A handout may have the instructor's, or none yet. */
export const FINAL_QUESTIONS = "course/final/questions.yaml";

/** The key to the final, from the root. A handout leaves it out. */
export const FINAL_KEY = "course/final/key.yaml";
