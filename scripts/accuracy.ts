// `npm run accuracy -- FILE...`: grades a set of wrong solutions. docs/accuracy.md has the method.

import { readFileSync } from "node:fs";
import * as v from "valibot";
import type { Tester } from "../grader/engine/converse/tester.ts";
import { loadLab } from "../grader/engine/course/catalogue.ts";
import { referenceCode } from "../grader/engine/pick/sources.ts";
import { withConfirmedFile } from "../grader/engine/score/confirm.ts";
import { gradeLab } from "../grader/engine/score/grade.ts";
import { firstFailure, type LabResult } from "../grader/engine/score/result.ts";

const Edit = v.object({ file: v.string(), from: v.string(), to: v.string() });
const Cases = v.array(v.object({ name: v.string(), lab: v.string(), edits: v.array(Edit) }));
const OPTIONS = { seed: 1, hangLimit: 1 };

const cases = process.argv
  .slice(2)
  .flatMap((file) => v.parse(Cases, JSON.parse(readFileSync(file, "utf8"))));
const counts = { graded: 0, caught: 0, placed: 0, placedWithoutReference: 0 };

for (const { name, lab: id, edits } of cases) {
  const lab = await loadLab<Tester>(id);
  const code = new Map(referenceCode());
  const fits = edits.every(({ file, from, to }) => {
    const source = code.get(file);
    return (
      source?.text.includes(from) &&
      code.set(file, { ...source, text: source.text.replace(from, () => to) })
    );
  });
  const result = fits ? await gradeLab(lab, code, OPTIONS) : undefined;
  const failure = result && firstFailure(result);
  if (!result || failure?.cause === "build") {
    console.log(`unusable  ${name}: ${failure?.message ?? "an edit does not fit the reference"}`);
    continue;
  }
  const isPlaced = (it: LabResult) =>
    edits.some(({ file }) => firstFailure(it)?.location?.includes(`${file}:`));
  const placed = isPlaced(await withConfirmedFile(lab, code, result, OPTIONS));
  counts.graded++;
  counts.caught += Number(failure !== undefined);
  counts.placed += Number(placed);
  counts.placedWithoutReference += Number(isPlaced(result));
  if (!failure) console.log(`missed    ${name}`);
  // A busy machine could be the cause, so such a case is worth a look.
  else if (failure.hung) console.log(`timed out ${name}: ${failure.id}`);
  else if (!placed || !isPlaced(result))
    console.log(`elsewhere ${name}: ${failure.id} at ${failure.location}`);
}
console.log(counts);
