import { readdir } from "node:fs/promises";
import { extname, join } from "node:path";

export const MARKDOWN = "text/markdown";

const MIME_TYPES = new Map([
  [".md", MARKDOWN],
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
]);

/** Undefined for a file that is neither a note nor an image. */
export function mimeTypeOf(path: string): string | undefined {
  return MIME_TYPES.get(extname(path).toLowerCase());
}

/** The path of every note below `root`, such as "trips/oslo.md", sorted. Links are left out. */
export async function notePaths(root: string, prefix = ""): Promise<string[]> {
  const paths: string[] = [];
  for (const entry of await readdir(join(root, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name;
    if (entry.isDirectory()) paths.push(...(await notePaths(root, `${path}/`)));
    else if (entry.isFile() && mimeTypeOf(path) === MARKDOWN) paths.push(path);
  }
  return paths.sort();
}
