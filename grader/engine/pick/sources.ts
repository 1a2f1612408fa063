import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { labNames } from "../course/catalogue.ts";
import { UsageError } from "../course/errors.ts";
import type { LabName } from "../course/lab.ts";
import { KEPT_SKELETONS, LABS, ROOT, SOLUTIONS } from "../course/paths.ts";
import { cutRegions } from "../course/regions.ts";
import { type Code, codeOf, isTestData, overlay, readCode, readWork } from "./code.ts";

let reference: Code | undefined;

/** The reference solutions. A handout has few of them, or none. */
export function referenceCode(): Code {
  reference ??= existsSync(SOLUTIONS) ? readCode(SOLUTIONS) : new Map();
  return reference;
}

const byFolder = new Map<string, Code>();

/** The references of these labs. Only their folders are read, which a quick command notices. */
export function referenceOf(labs: readonly Pick<LabName, "folder">[]): Code {
  if (reference) return codeOf(reference, labs);
  for (const { folder } of labs) {
    if (byFolder.has(folder) || !existsSync(join(SOLUTIONS, folder))) continue;
    const files = [...readCode(join(SOLUTIONS, folder))];
    byFolder.set(folder, new Map(files.map(([key, file]) => [`${folder}/${key}`, file])));
  }
  return overlay(...labs.flatMap(({ folder }) => byFolder.get(folder) ?? []));
}

/** What the student has in `labs/`. */
export function workspaceCode(): Code {
  return readWork(LABS);
}

/** The labs as handed out. `isFilled` keeps some TODOs solved. */
export function skeletonCode(isFilled?: (label: string) => boolean): Code {
  return skeletonsIn(ROOT, referenceCode(), isFilled);
}

export function skeletonOf(lab: LabName): Code {
  return codeOf(skeletonsIn(ROOT, referenceOf([lab])), [lab]);
}

/** A kit's skeletons: made from its references, or else kept as the copies that a handout has. */
export function skeletonsIn(
  root: string,
  references: Code,
  isFilled?: (label: string) => boolean,
): Code {
  const kept = join(root, KEPT_SKELETONS);
  const sources = overlay(existsSync(kept) ? readCode(kept) : new Map(), references);
  // A student brings test data of their own, and must not find the reference's mixed into it.
  const handedOut = [...sources].filter(([key]) => !isTestData(key));
  return new Map(
    handedOut.map(([key, { text }]) => {
      const starter = join(root, "solutions", key.replace("/", "/starter/"));
      const source = existsSync(starter) ? readFileSync(starter, "utf8") : text;
      return [key, { path: join(root, "labs", key), text: cutRegions(source, isFilled) }];
    }),
  );
}

/** A folder laid out like `labs/`. A file that it lacks counts as untouched. */
export function submissionCode(folder: string): Code {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${folder} is not a folder.`);
  }
  const nested = resolve(folder, "labs");
  const submitted = readWork(existsSync(nested) ? nested : resolve(folder));
  if (codeOf(submitted, labNames()).size === 0) {
    const example = labNames()[0]?.folder;
    throw new UsageError(`${folder} holds no source file in a lab's folder, such as ${example}/.`);
  }
  return overlay(skeletonCode(), submitted);
}

export function hasReference(lab: Pick<LabName, "folder">): boolean {
  return referenceOf([lab]).size > 0;
}

/** The reference of these labs and of those that they build on, for someone who asks for it. */
export function solutionCode(labs: readonly (LabName & { earlier?: LabName[] })[]): Code {
  const missing = labs.find((lab) => !hasReference(lab));
  if (missing) throw new UsageError(`This copy has no reference solution for ${missing.folder}.`);
  return referenceOf(labs.flatMap((lab) => [...(lab.earlier ?? []), lab]));
}
