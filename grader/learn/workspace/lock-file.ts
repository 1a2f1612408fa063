// mcplab.lock: what `init` and `update` last put into a workspace.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { decodeUnicode } from "../../engine/course/decode.ts";
import { UsageError } from "../../engine/course/errors.ts";
import { displayPath, KEPT_SKELETONS, LOCK_FILE } from "../../engine/course/paths.ts";
import { isObject, type JsonObject, parseJson } from "../../engine/wire/json.ts";

const FORMAT = 2;
/** Release 0.1.0 reads only this. It must refuse a handout that lacks labs, or it would remove them. */
const FORMAT_WITH_EVERY_LAB = 1;

const Lock = v.object({
  references: v.union([v.literal("all"), v.array(v.string())]),
  /** The folders of the labs that a later handout brings. Absent if there are none. */
  unreleased: v.optional(v.array(v.string())),
  /** The final is the instructor's, which the kit's own must not replace. */
  hasOwnFinal: v.optional(v.boolean()),
  /** The hash of each file as the kit wrote it. A file that differs has been edited. */
  files: v.record(v.string(), v.string()),
  /** The kit's package.json, which shows what the learner changed in theirs. Release 0.1.0 omits it. */
  packageJson: v.optional(v.custom<JsonObject>(isObject)),
});

export type Lock = v.InferOutput<typeof Lock>;

/** Unlike progress, a damaged one cannot begin anew: every file would then count as edited. */
export function readLock(workspace: string): Lock | undefined {
  const path = join(workspace, LOCK_FILE);
  if (!existsSync(path)) return undefined;
  const stored = jsonOf(readFileSync(path));
  if (Number(stored?.format) > FORMAT) {
    throw new UsageError(`${displayPath(path)} was written by a newer mcplab than this one.`);
  }
  if (v.is(Lock, stored)) return stored;
  throw new UsageError(
    `${displayPath(path)} is damaged, and only it tells your edits from the kit's files. Restore it from git, or from the handout that it came with.`,
  );
}

/** A handout that was passed on without its lock file is known by its skeletons. */
export function isHandoutAt(folder: string): boolean {
  const lock = readLock(folder);
  if (lock) return lock.references !== "all";
  return existsSync(join(folder, KEPT_SKELETONS)) || !existsSync(join(folder, "solutions"));
}

export function lockFile({
  references,
  unreleased,
  hasOwnFinal,
  files,
  packageJson,
}: Lock): Buffer {
  const format = unreleased ? FORMAT : FORMAT_WITH_EVERY_LAB;
  return jsonFile({ references, unreleased, hasOwnFinal, files, packageJson, format });
}

export function jsonOf(content: Buffer) {
  return parseJson(decodeUnicode(content));
}

export function jsonFile(value: object, indent = "  "): Buffer {
  return Buffer.from(`${JSON.stringify(value, null, indent)}\n`);
}
