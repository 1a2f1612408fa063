import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { create } from "tar";
import { zipOf } from "../../grader/class/out/zip.ts";
import { openArchive } from "../../grader/engine/pick/zip.ts";
import { scratch } from "./mcplab.ts";

export const read = (...path: string[]) => readFileSync(join(...path), "utf8");
export const readJson = (...path: string[]) => JSON.parse(read(...path));
export const zip = (files) => zipOf(Object.entries(files));

/** The bytes of each file in a zip. */
export async function filesIn(source) {
  const { items, close } = await openArchive(source, 100);
  const files = await Promise.all(items.map(async (item) => [item.path, await item.read()]));
  close();
  return Object.fromEntries(files);
}

export function tarball(files): Buffer {
  const options = { cwd: tree(files), file: join(scratch(), "made.tgz"), gzip: true };
  create({ ...options, sync: true }, Object.keys(files));
  return readFileSync(options.file);
}

/** Writes `{ path: content }` into a folder. */
export function tree(files, root = scratch()): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

export function scratchFile(name: string, content): string {
  return join(tree({ [name]: content }), name);
}

/** Every file's bytes, as latin1, and every empty folder. The cache and the packages are left out. */
export function snapshot(root: string, folder = "") {
  const names = readdirSync(join(root, folder));
  if (names.length === 0) return { [folder]: "(empty folder)" };
  const paths = names.map((name) => folder + name);
  return Object.assign(
    {},
    ...paths
      .filter((path) => path !== ".cache" && path !== "node_modules")
      .map((path) =>
        lstatSync(join(root, path)).isDirectory()
          ? snapshot(root, `${path}/`)
          : { [path]: readFileSync(join(root, path), "latin1") },
      ),
  );
}
