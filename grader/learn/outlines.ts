import * as v from "valibot";
import { labNames, loadLab } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import { codeOf } from "../engine/pick/code.ts";
import { codeHash } from "../engine/pick/fingerprint.ts";
import { skeletonCode } from "../engine/pick/sources.ts";
import { keepFact, keptFact } from "./kit-facts.ts";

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

export async function labOutlines(): Promise<Outline[]> {
  const kept = keptFact("outlines", Outlines);
  if (kept) return kept;
  const [{ rubric }, skeleton] = [await import("../engine/score/points.ts"), skeletonCode()];
  const labs = await Promise.all(labNames().map(({ id }) => loadLab(id).catch(leaveOut)));
  const outlines = labs.flat().map((lab) => ({
    id: lab.id,
    folder: lab.folder,
    title: lab.title,
    max: rubric(lab).reduce((sum, { points }) => sum + points, 0),
    earlier: lab.earlier.map(({ id, folder }) => ({ id, folder })),
    untouched: codeHash(codeOf(skeleton, [lab])),
  }));
  return outlines.length === labs.length ? keepFact("outlines", outlines) : outlines;
}

/** A lab that builds on a missing one cannot be loaded. */
function leaveOut(error: unknown): never[] {
  if (error instanceof UsageError) return [];
  throw error;
}
