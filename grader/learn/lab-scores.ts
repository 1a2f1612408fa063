import type { Tester } from "../engine/converse/tester.ts";
import { labNames, loadLab } from "../engine/course/catalogue.ts";
import type { LabName } from "../engine/course/lab.ts";
import { codeOf } from "../engine/pick/code.ts";
import { codeHash } from "../engine/pick/fingerprint.ts";
import { workspaceCode } from "../engine/pick/sources.ts";
import type { Points } from "../engine/score/result.ts";
import { labOutlines, type Outline } from "./outlines.ts";
import { progress } from "./progress.ts";
import { currentVerdict, workFingerprint } from "./verdicts.ts";

export interface LabScore extends Points, Pick<Outline, "id" | "folder" | "title"> {}

/** The score of each lab as it is now. Only work that is new since its last verdict is graded. */
export async function labScores(
  labs: LabName[] = labNames(),
  code = workspaceCode(),
): Promise<LabScore[]> {
  const known = progress.read().labs;

  async function points(lab: Outline): Promise<Points> {
    if (codeHash(codeOf(code, [lab])) === lab.untouched) return { score: 0, max: lab.max };
    const last = known[lab.id];
    if (last?.fingerprint === workFingerprint(lab, code)) return last;
    return (await currentVerdict(await loadLab<Tester>(lab.id), code)).result;
  }

  const all: LabScore[] = [];
  for (const lab of await labOutlines()) {
    if (!labs.some(({ id }) => id === lab.id)) continue;
    const { score, max } = await points(lab);
    all.push({ id: lab.id, folder: lab.folder, title: lab.title, score, max });
  }
  return all;
}
