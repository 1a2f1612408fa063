// Brings the kit's changes into a package.json that the learner has edited.

import { isDeepStrictEqual as isSame } from "node:util";
import { fieldsOf, isObject, type Json, type JsonObject, show } from "../../engine/wire/json.ts";
import { jsonFile, jsonOf } from "./lock-file.ts";

/** The kit cannot run with other values of these, so it wins where both sides have changed one. */
const KIT_DECIDES = ["dependencies", "bin", "engines", "type", "version"];
const INSTALLED = ["dependencies", "optionalDependencies", "overrides"];

/**
 * Undefined if the learner's file is no JSON object.
 * @param base what the kit had at the last update, if that is known
 */
export function mergePackageJson(file: Buffer, base: JsonObject | undefined, kit: JsonObject) {
  const mine = jsonOf(file);
  if (!isObject(mine)) return undefined;
  const notes: string[] = [];

  function merge(own: Json, was: Json, theirs: Json, path: string[]): Json {
    if (isObject(own) && (isObject(theirs) || (theirs === undefined && isObject(was)))) {
      const keys = new Set([...Object.keys(own), ...Object.keys(fieldsOf(theirs))]);
      return Object.fromEntries(
        [...keys].map((key) => [
          key,
          merge(at(own, key), at(was, key), at(theirs, key), [...path, key]),
        ]),
      );
    }
    const kitDecides = KIT_DECIDES.includes(path[0] ?? "");
    if (isSame(own, was) || (own === undefined && kitDecides)) return theirs;
    if (isSame(theirs, was) || isSame(theirs, own) || theirs === undefined) return own;
    const field = `In package.json, ${path.join(".")}`;
    if (kitDecides) notes.push(`${field} is now the kit's ${show(theirs)}. It was ${show(own)}.`);
    else if (path[0] === "scripts")
      notes.push(`${field} stays yours. The kit's is ${show(theirs)}.`);
    return kitDecides ? theirs : own;
  }

  const merged = fieldsOf(merge(mine, base, kit, []));
  if (JSON.stringify(merged) === JSON.stringify(mine)) return { content: file, notes };
  const text = String(jsonFile(merged, /^[ \t]+(?=")/m.exec(String(file))?.[0]));
  const lineEnd = file.includes("\r\n") ? "\r\n" : "\n";
  return { content: Buffer.from(text.replaceAll("\n", lineEnd)), notes };
}

/** A script may be called "constructor". */
function at(value: Json, key: string): Json {
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function needsInstall(before: Buffer | undefined, after: Buffer): boolean {
  const [was, is] = [before && jsonOf(before), jsonOf(after)];
  return INSTALLED.some((field) => !isSame(was?.[field], is?.[field]));
}
