import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "./errors.ts";
import type { Lab, LabDefinition, LabName } from "./lab.ts";
import { LABS } from "./paths.ts";

const LAB_FOLDER = /^\d+-(.+)$/;

export function isLabFolder(name: string): boolean {
  return LAB_FOLDER.test(name);
}

/** Every lab, in course order. */
export function labNames(): LabName[] {
  return readdirSync(LABS)
    .filter((folder) => isLabFolder(folder) && existsSync(join(LABS, folder, "checks/lab.ts")))
    .sort()
    .map((folder) => ({ id: folder.replace(LAB_FOLDER, "$1"), folder }));
}

/** A name as it was typed, also as the shell completes it (`labs/02-server/`), without its path. */
export function bareName(typed: string): string {
  return typed.toLowerCase().split(/[\\/]/).findLast(Boolean) ?? "";
}

/** Accepts an id, a number or a folder. */
export function findLab(typed: string): LabName {
  const wanted = bareName(typed);
  const labs = labNames();
  const found = labs.find(
    ({ id, folder }) =>
      wanted === id || wanted === folder || Number(wanted) === Number.parseInt(folder, 10),
  );
  if (found) return found;
  const known = labs.map(({ folder }) => folder).join(", ");
  throw new UsageError(`There is no lab "${typed}". The labs are ${known}.`);
}

export async function loadLab<Tester = never>(typed: string): Promise<Lab<Tester>> {
  const name = findLab(typed);
  const module = await import(`../../../labs/${name.folder}/checks/lab.ts`);
  const definition: LabDefinition<Tester> = module.default;
  const needed = await Promise.all((definition.needs ?? []).map(loadLab<Tester>));
  const byFolder = new Map(
    needed.flatMap((lab) => [...lab.earlier, lab]).map((l) => [l.folder, l]),
  );
  const earlier = [...byFolder.values()].sort((a, b) => a.folder.localeCompare(b.folder, "en"));
  return { ...definition, ...name, earlier };
}

/** The named labs in course order, or all of them if none is named. */
export function loadLabs<Tester = never>(typed: string[] = []): Promise<Lab<Tester>[]> {
  const wanted = new Set(typed.map((each) => findLab(each).id));
  const names = labNames().filter(({ id }) => wanted.size === 0 || wanted.has(id));
  return Promise.all(names.map(({ id }) => loadLab<Tester>(id)));
}
