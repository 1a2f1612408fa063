import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import writeFileAtomic from "write-file-atomic";
import { loadLabs } from "../engine/course/catalogue.ts";
import type { LabName } from "../engine/course/lab.ts";
import { codeOf, hashOf } from "../engine/pick/code.ts";
import { skeletonCode } from "../engine/pick/sources.ts";

/** What a list needs to know of a lab. */
export interface Outline extends LabName {
  title: string;
  max: number;
  earlier: LabName[];
  /** The hash of its skeleton. */
  untouched: string;
}

// Loading every lab's checks takes longer than all else that `list` does. So the outlines are kept
// beside the bundled grader, and go stale with it.
const isBundled = import.meta.url.endsWith(".mjs");
const KEPT = fileURLToPath(new URL("outlines.json", import.meta.url));

export async function labOutlines(): Promise<Outline[]> {
  if (isBundled && existsSync(KEPT)) return JSON.parse(readFileSync(KEPT, "utf8"));
  const [{ rubric }, skeleton] = [await import("../engine/score/points.ts"), skeletonCode()];
  const outlines = (await loadLabs()).map((lab) => ({
    id: lab.id,
    folder: lab.folder,
    title: lab.title,
    max: rubric(lab).reduce((sum, { points }) => sum + points, 0),
    earlier: lab.earlier.map(({ id, folder }) => ({ id, folder })),
    untouched: hashOf(codeOf(skeleton, [lab])),
  }));
  if (isBundled) writeFileAtomic.sync(KEPT, JSON.stringify(outlines));
  return outlines;
}
