import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import * as v from "valibot";
import { labNames, loadLab } from "../engine/course/catalogue.ts";
import { diskProblem, replaceFile } from "../engine/course/disk.js";
import { UsageError } from "../engine/course/errors.ts";
import { codeOf, hashOf } from "../engine/pick/code.ts";
import { skeletonCode } from "../engine/pick/sources.ts";
import { parseJson } from "../engine/wire/json.ts";

const NAME = { id: v.string(), folder: v.string() };
const Outline = v.object({
  ...NAME,
  title: v.string(),
  max: v.number(),
  earlier: v.array(v.object(NAME)),
  /** The hash of its skeleton. */
  untouched: v.string(),
});
const Outlines = v.pipe(v.array(Outline), v.nonEmpty());

/** What a list needs to know of a lab. */
export type Outline = v.InferOutput<typeof Outline>;

// Loading every lab's checks takes longer than all else that `list` does. So the outlines are kept
// beside the bundled grader, and go stale with it.
const isBundled = import.meta.url.endsWith(".mjs");
const KEPT = fileURLToPath(new URL("outlines.json", import.meta.url));

export async function labOutlines(): Promise<Outline[]> {
  const kept = isBundled && existsSync(KEPT) && parseJson(readFileSync(KEPT, "utf8"));
  if (v.is(Outlines, kept)) return kept;
  const [{ rubric }, skeleton] = [await import("../engine/score/points.ts"), skeletonCode()];
  const labs = await Promise.all(labNames().map(({ id }) => loadLab(id).catch(leaveOut)));
  const outlines = labs.flat().map((lab) => ({
    id: lab.id,
    folder: lab.folder,
    title: lab.title,
    max: rubric(lab).reduce((sum, { points }) => sum + points, 0),
    earlier: lab.earlier.map(({ id, folder }) => ({ id, folder })),
    untouched: hashOf(codeOf(skeleton, [lab])),
  }));
  try {
    if (isBundled && outlines.length === labs.length)
      replaceFile(KEPT, JSON.stringify(outlines), { fsync: false });
  } catch (error) {
    if (!diskProblem(error)) throw error;
  }
  return outlines;
}

/** A lab that builds on a missing one cannot be loaded. */
function leaveOut(error: unknown): never[] {
  if (error instanceof UsageError) return [];
  throw error;
}
