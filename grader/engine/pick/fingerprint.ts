// A result is reused while its fingerprint holds: a hash of the kit and of the code that went into it.

import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { LabName } from "../course/lab.ts";
import { LABS, ROOT, SOLUTIONS } from "../course/paths.ts";
import { type Code, contentOf, isReachable, readCode, withPlainLineEnds } from "./code.ts";

type Lab = LabName & { earlier: LabName[] };

export function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}

export function codeHash(code: Code): string {
  const keys = [...code.keys()].sort();
  return hashOf(keys.map((key) => [key, withPlainLineEnds(key, contentOf(code.get(key)) ?? "")]));
}

/** `kit` is the lab's `kitHash`, and whatever else the caller's result depends on. */
export function fingerprint(kit: unknown, lab: Lab, code: Code): string {
  return hashOf([kit, codeHash(new Map([...code].filter(([key]) => isReachable(lab, key))))]);
}

let engine: string | undefined;

/** The grader, its packages and Node, and the checks and references of the lab and its earlier labs. */
export function kitHash(lab: Lab): string {
  const lock = join(ROOT, "package-lock.json");
  const [node] = process.versions.node.split(".");
  engine ??= hashOf([
    folderHash(ROOT, "grader"),
    existsSync(lock) && readFileSync(lock, "utf8"),
    node,
  ]);
  const labs = [lab, ...lab.earlier].map(({ folder }) => [
    folderHash(LABS, folder, "checks"),
    folderHash(SOLUTIONS, folder),
    folderHash(SOLUTIONS, folder, "starter"),
  ]);
  return hashOf([engine, labs]);
}

function folderHash(...path: string[]): string | false {
  return existsSync(join(...path)) && codeHash(readCode(join(...path)));
}
