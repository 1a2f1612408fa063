// Facts about the kit that take longer to work out than all else that `list` does. They are kept
// beside the bundled grader, and go when it is built anew.

import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import * as v from "valibot";
import { diskProblem, replaceFile } from "../engine/course/disk.js";
import { parseJson } from "../engine/wire/json.ts";

const isBundled = import.meta.url.endsWith(".cjs");
const pathOf = (name: string) => fileURLToPath(new URL(`${name}.json`, import.meta.url));

export function keptFact<Fact>(name: string, schema: v.GenericSchema<Fact>): Fact | undefined {
  const kept =
    isBundled && existsSync(pathOf(name)) && parseJson(readFileSync(pathOf(name), "utf8"));
  return v.is(schema, kept) ? kept : undefined;
}

export function keepFact<Fact>(name: string, fact: Fact): Fact {
  try {
    if (isBundled) replaceFile(pathOf(name), JSON.stringify(fact), { fsync: false });
  } catch (error) {
    if (!diskProblem(error)) throw error;
  }
  return fact;
}
