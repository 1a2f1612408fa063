// A page's address is its file's path from the kit's root, so links between files work as written.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathInside, ROOT } from "../engine/course/paths.ts";

/** No key, check or solution matches this. */
const PUBLIC = /^(README\.md|labs\/[^/]+\/[^/]+\.(md|png)|(course|docs)\/.+\.(md|png))$/;

/** The file to show for a path from the root, if there is one. A folder stands for its README. */
export function publicFile(path: string): string | undefined {
  return [join(ROOT, path), join(ROOT, path, "README.md")]
    .filter((file) => existsSync(file) && statSync(file).isFile())
    .map((file) => pathInside(ROOT, file) ?? "")
    .find((file) => PUBLIC.test(file));
}

export function readText(file: string): string {
  return new TextDecoder().decode(readFileSync(join(ROOT, file)));
}

export function addressOf(file: string): string {
  return `/${file.split("/").map(encodeURIComponent).join("/")}`;
}
