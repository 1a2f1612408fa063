// A lab's result is filed under a hash of all that can change it, and is reused while that holds.

import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { labNames } from "../engine/course/catalogue.ts";
import type { Lab } from "../engine/course/lab.ts";
import { LABS, ROOT, SOLUTIONS } from "../engine/course/paths.ts";
import { folderOf, isReachable, readCode } from "../engine/pick/code.ts";

export function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}

/** The grader, its dependencies and Node. */
export function engineHash(): string {
  const lock = join(ROOT, "package-lock.json");
  const packages = existsSync(lock) ? readFileSync(lock, "utf8") : "";
  return hashOf([textsBelow(join(ROOT, "grader")), packages, process.versions.node.split(".")[0]]);
}

/** The checks, reference and starter of the lab, and of each lab whose files those mention. */
export function labHash(lab: Lab): string {
  const folders = new Set([lab, ...lab.earlier].map(({ folder }) => folder));
  const known = labNames().map(({ folder }) => folder);
  const parts: string[] = [];
  for (const folder of folders) {
    const places = [
      join(LABS, folder, "checks"),
      join(SOLUTIONS, folder),
      join(SOLUTIONS, folder, "starter"),
    ];
    const texts = JSON.stringify(places.map(textsBelow));
    for (const other of known) if (texts.includes(`../${other}/`)) folders.add(other);
    parts.push(texts);
  }
  return hashOf(parts);
}

/** None for an untouched lab: it scores 0 on any earlier labs, so one run serves the whole class. */
export function reachableFiles(lab: Lab, files: Record<string, string>): [string, string][] {
  if (!Object.keys(files).some((key) => folderOf(key) === lab.folder)) return [];
  return Object.entries(files)
    .filter(([key]) => isReachable(lab, key))
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

function textsBelow(folder: string): string[][] {
  const code = existsSync(folder) ? [...readCode(folder)] : [];
  return code.map(([key, { text }]) => [key, text.replaceAll("\r\n", "\n")]).sort();
}
