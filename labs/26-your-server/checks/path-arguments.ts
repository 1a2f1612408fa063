// Finds the arguments that name a file or a folder, from what the examples give them.

import { posix } from "node:path";
import { textOf } from "../../../grader/author.ts";
import type { Slot } from "./generate.ts";
import { DATA } from "./session.ts";
import { type Place, wordsInName } from "./values.ts";

const PATH_WORD = /^((file)?path|file(name)?|dir|directory|folder)s?$/;

/** How a server turns a value into a path: "recipes/" + "soup" + ".md". */
export interface PathUse {
  /** The folder at which the value starts, with its last slash. */
  base: string;
  /** What the server adds to the value. */
  added: string;
  /** The file or folder that the example names. */
  entry: string;
}

export function isNamedLikePath(place: Place): boolean {
  return PATH_WORD.test(wordsInName(place).at(-1) ?? "");
}

/** `files` are those of the test data, and those that the examples made. */
export function pathUse({ given }: Slot, files: string[]): PathUse | undefined {
  const text = textOf(given).replaceAll("\\", "/");
  if (text === "") return undefined;
  const fromRoot = text.startsWith(DATA) ? `./${text.slice(DATA.length)}` : text;
  const value = posix
    .normalize(fromRoot)
    .replace(/^\/|\/$/g, "")
    .toLowerCase();
  if (value === ".") return { base: "", added: "", entry: "." };
  const folders = files.flatMap((file) =>
    [...file.matchAll(/\//g)].map((it) => file.slice(0, it.index)),
  );
  // The nearest to the top is the likeliest.
  const entries = [...files, ...folders].sort((a, b) => a.split("/").length - b.split("/").length);
  for (const entry of entries) {
    for (const added of ["", posix.extname(entry)]) {
      const stem = entry.slice(0, entry.length - added.length);
      if (!`/${stem.toLowerCase()}`.endsWith(`/${value}`)) continue;
      return { base: stem.slice(0, stem.length - value.length), added, entry };
    }
  }
  return undefined;
}
