// An update keeps each file that a student has edited, and replaces the others. So files of the
// first release must work beside today's.

import { join } from "node:path";
import { expect, test } from "vitest";
import { labNames } from "../../grader/engine/course/catalogue.ts";
import { codeOf, overlay, readCode } from "../../grader/engine/pick/code.ts";
import { referenceCode, skeletonsIn } from "../../grader/engine/pick/sources.ts";
import { complaints, graded } from "../support/code.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { unpackRelease } from "../support/release.ts";
import { typeErrors } from "../support/type-errors.ts";

/** Today's references, under the release's solved files and the given ones that `isEdited` picks. */
async function updated(isEdited) {
  const root = await unpackRelease();
  const released = readCode(join(root, "solutions"));
  const skeletons = skeletonsIn(root, released);
  const kept = [...released].filter(
    ([key, { text }]) => text !== skeletons.get(key).text || isEdited(key, text),
  );
  const labs = labNames().filter((lab) => codeOf(released, [lab]).size > 0);
  return { labs, code: overlay(referenceCode(), new Map(kept)) };
}

/** The slips that the first release's references had, which today's checks find. */
const SLIPS = {
  "02-server": ["awkward-names"],
  "04-stdio": ["imported-console"],
  "07-doc-client": ["stops-at-limit"],
  "12-ask-the-client": ["awkward-forms"],
  "14-stateless": ["awkward-results"],
  "19-bug-hunt": ["progress-token-invented"],
};

test("solved files type-check beside today's given files, and lose only for their own slips", async () => {
  const { labs, code } = await updated(() => false);
  expect(await typeErrors(code)).toEqual([]);
  const lost = {};
  for (const { folder } of labs) {
    const { checks } = await graded(folder, code);
    const ids = checks.filter(({ status }) => status !== "pass").map(({ id }) => id);
    if (ids.length > 0) lost[folder] = ids;
  }
  expect(lost).toEqual(SLIPS);
});

test("they type-check too beside the given files that had a `declare module` block", async () => {
  const { code } = await updated((_key, text) => text.includes("declare module"));
  expect(await typeErrors(code)).toEqual([]);
});

test("edited copies of seams.ts and links.ts, which lack today's fields, cost no points", async () => {
  const { code } = await updated((key) => /\/(seams|links)\.ts$/.test(key));
  expect(complaints(await graded("20-capstone", code))).toEqual([]);
});

test("a sheet that the first release wrote, with all its questions, is still scored", async () => {
  const file = join(scratch(), "sheet.json");
  const made = await mcplab(["quiz", "--sheet", file, "--count", "999", "--seed", "7"], {
    root: await unpackRelease(),
  });
  expect(made.exitCode, made.stderr).toBe(0);
  const { stdout, stderr } = await mcplab(["quiz", "--answers", file, "--json"]);
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toMatchObject({ score: 0, max: 154 });
});
