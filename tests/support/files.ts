import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Writes files, given by their paths from `root`. */
export function writeFiles(root: string, files): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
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
