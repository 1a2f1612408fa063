// The classes of earlier years, which `--compare` names. They are only read.

import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../engine/course/errors.ts";
import { readClass } from "../graded.ts";
import type { GradedClass } from "../result.ts";

export interface EarlierClass extends GradedClass {
  /** As the instructor named it. */
  folder: string;
}

/** `own` are the folders of this class. Every record is read, so that a damaged one shows before any grading. */
export function readEarlierClasses(folders: string[], own: string[]): EarlierClass[] {
  const realPath = (folder: string) => (existsSync(folder) ? realpathSync(folder) : undefined);
  const byPath = new Map(
    folders.map((folder) => {
      const path = realPath(folder);
      if (!path) throw new UsageError(`--compare: there is no folder ${folder}.`);
      if (own.map(realPath).includes(path)) {
        throw new UsageError(
          `--compare takes another class's folder, and ${folder} is this one's.`,
        );
      }
      return [path, folder];
    }),
  );
  return [...byPath.values()].map((folder) => {
    if (!existsSync(join(folder, "records", "students"))) {
      const advice = existsSync(join(folder, "results.json"))
        ? "It holds no code, as after a merge by mcplab 0.1.0. Give --compare for each of its shards."
        : "Name the --out folder of an earlier run of grade.";
      throw new UsageError(`--compare: ${folder} has no records of students. ${advice}`);
    }
    const graded = readClass(folder);
    for (const _student of graded.students());
    return { ...graded, folder };
  });
}
