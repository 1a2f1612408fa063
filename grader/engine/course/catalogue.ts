import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "./errors.ts";
import { notOutYet, unreleasedFolders } from "./handout.ts";
import type { Lab, LabDefinition, LabName } from "./lab.ts";
import { KEPT_SKELETONS, LABS, ROOT, SOLUTIONS } from "./paths.ts";

const LAB_FOLDER = /^\d+-(.+)$/;

/** The file that makes a folder a lab. */
export const LAB_DEFINITION = "checks/lab.ts";

export function isLabFolder(name: string): boolean {
  return LAB_FOLDER.test(name);
}

export function labIdOf(folder: string): string {
  return folder.replace(LAB_FOLDER, "$1");
}

/** Every lab, in course order. */
export function labNames(): LabName[] {
  return labsIn(LABS, (folder) => existsSync(join(folder, LAB_DEFINITION)));
}

/** The labs that the kit has a skeleton for, but that are gone from `labs/`. */
export function missingLabs(): LabName[] {
  const hasSources = (folder: string) => readdirSync(folder).some((name) => name.endsWith(".ts"));
  const known = [SOLUTIONS, join(ROOT, KEPT_SKELETONS)].flatMap((it) => labsIn(it, hasSources));
  const byId = new Map(known.map((lab) => [lab.id, lab]));
  for (const { id } of labNames()) byId.delete(id);
  return [...byId.values()];
}

/** The labs that a later handout brings. */
export function unreleasedLabs(): LabName[] {
  return unreleasedFolders()
    .filter((folder) => !existsSync(join(LABS, folder, LAB_DEFINITION)))
    .map((folder) => ({ id: labIdOf(folder), folder }));
}

export function missingLabAdvice({ id, folder }: LabName): string {
  const what = `labs/${folder} or a part of it is missing, so neither it nor a lab that builds on it can run.`;
  return `${what} To bring it back: node mcplab reset ${id}`;
}

function labsIn(root: string, isLab: (path: string) => boolean): LabName[] {
  return (existsSync(root) ? readdirSync(root, { withFileTypes: true }) : [])
    .filter((it) => !it.isFile() && isLabFolder(it.name) && isLab(join(root, it.name)))
    .map(({ name }) => name)
    .sort()
    .map((folder) => ({ id: labIdOf(folder), folder }));
}

/** A name as it was typed, also as the shell completes it (`labs/02-server/`), without its path. */
export function bareName(typed: string): string {
  return typed.toLowerCase().split(/[\\/]/).findLast(Boolean) ?? "";
}

export function isNamed({ id, folder }: LabName, typed: string): boolean {
  const name = bareName(typed);
  return name === id || name === folder || Number(name) === Number.parseInt(folder, 10);
}

/** Accepts an id, a number or a folder. */
export function findLab(typed: string): LabName {
  const lab = findLabOrMissing(typed);
  if (existsSync(join(LABS, lab.folder, LAB_DEFINITION))) return lab;
  throw new UsageError(missingLabAdvice(lab));
}

/** The labs of an option such as `--labs 1,2`. */
export function findLabs(list: string, option: string): LabName[] {
  const typed = list.split(/[\s,;]+/).filter(Boolean);
  if (typed.length === 0) throw new UsageError(`${option} names no lab.`);
  return typed.map(findLab);
}

export function findLabOrMissing(typed: string): LabName {
  const isWanted = (lab: LabName) => isNamed(lab, typed);
  const labs = labNames();
  const found = labs.find(isWanted) ?? missingLabs().find(isWanted);
  if (found) return found;
  const later = unreleasedLabs().find(isWanted);
  if (later) throw new UsageError(notOutYet(`Lab ${later.folder}`));
  const known = labs.map(({ folder }) => folder).join(", ");
  throw new UsageError(`There is no lab "${typed}". The labs are ${known}.`);
}

export async function loadLab<Tester = never>(typed: string): Promise<Lab<Tester>> {
  const name = findLab(typed);
  const definition = await importDefinition<Tester>(name);
  const needed = await Promise.all((definition.needs ?? []).map(loadLab<Tester>));
  const byFolder = new Map(
    needed.flatMap((lab) => [...lab.earlier, lab]).map((l) => [l.folder, l]),
  );
  const earlier = [...byFolder.values()].sort((a, b) => a.folder.localeCompare(b.folder, "en"));
  return { ...definition, ...name, earlier };
}

/** vitest takes a second import of a module that is still loading for a cycle, and gives it nothing. */
const imports = new Map<string, Promise<{ default: LabDefinition<unknown> }>>();

async function importDefinition<Tester>({ folder }: LabName): Promise<LabDefinition<Tester>> {
  try {
    const loading = imports.get(folder) ?? import(`../../../labs/${folder}/checks/lab.ts`);
    imports.set(folder, loading);
    return (await loading).default;
  } catch (error) {
    // The bundled grader holds the labs that were there when it started.
    if (!(error instanceof Error && error.message.startsWith("Module not found in bundle")))
      throw error;
    throw new UsageError(`labs/${folder} was not there when this command started. Start it again.`);
  }
}

/** The named labs in course order, or all of them if none is named. */
export function loadLabs<Tester = never>(typed: string[] = []): Promise<Lab<Tester>[]> {
  const wanted = new Set(typed.map((each) => findLab(each).id));
  const names = labNames().filter(({ id }) => wanted.size === 0 || wanted.has(id));
  return Promise.all(names.map(({ id }) => loadLab<Tester>(id)));
}
