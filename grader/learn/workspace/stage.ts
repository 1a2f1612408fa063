// Writes all that an update needs into its journal, before anything in the workspace changes.

import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join, posix } from "node:path";
import { diskProblem, replaceFile } from "../../engine/course/disk.js";
import { UsageError } from "../../engine/course/errors.ts";
import { ROOT } from "../../engine/course/paths.ts";
import { claim, discard, FINISHER, JOURNAL, type Phases, statsAt } from "./journal.js";

export interface Plan extends Omit<Phases, "write"> {
  write: { path: string; content: Buffer; replaces?: string }[];
}

/** Once this returns, the update will happen, even if the process is killed. If it throws, none does. */
export function stage(workspace: string, plan: Plan, { fsync = true } = {}): void {
  const journal = join(workspace, JOURNAL);
  mkdirSync(journal, { recursive: true });
  claim(journal);
  if (existsSync(join(journal, FINISHER))) {
    throw new UsageError("An earlier update is not finished. Run this command again.");
  }
  try {
    checkFolders(workspace, plan);
    const write = plan.write.map(({ path, content, replaces }, index) => {
      const staged = `staged-${index}`;
      writeFileSync(join(journal, staged), content, { flush: fsync });
      // npx has made bin/mcplab.js executable, and does not do so again.
      const replaced = statsAt(join(workspace, path));
      if (replaced?.isFile()) chmodSync(join(journal, staged), replaced.mode | 0o200);
      return { path, staged, replaces };
    });
    for (const [name, steps] of Object.entries({ ...plan, write } satisfies Phases)) {
      writeFileSync(join(journal, `${name}.json`), JSON.stringify(steps), { flush: fsync });
    }
    replaceFile(join(journal, FINISHER), finisherText(), { fsync });
  } catch (error) {
    discard(workspace);
    const problem = diskProblem(error);
    throw problem ? new UsageError(`${problem} Nothing was changed.`) : error;
  }
}

/** journal.js, with the text of the one file of the kit that it imports in place of that import. */
function finisherText(): string {
  const read = (path: string) => readFileSync(join(ROOT, "grader", path), "utf8");
  return read("learn/workspace/journal.js").replace(/^import .*busy-file\.js";/m, () =>
    read("engine/course/busy-file.js"),
  );
}

/** Finds now what would stop the update half way. */
function checkFolders(workspace: string, { remove, move, write }: Plan): void {
  const removed = new Set(remove.map(({ path }) => path));
  const paths = [...removed, ...move.flatMap(Object.values), ...write.map(({ path }) => path)];
  for (let folder of new Set(paths.map(posix.dirname))) {
    while (removed.has(folder) || !statsAt(join(workspace, folder))) folder = posix.dirname(folder);
    if (!statSync(join(workspace, folder), { throwIfNoEntry: false })?.isDirectory()) {
      throw new UsageError(`The kit needs a folder at ${folder}. Move that file, and try again.`);
    }
    accessSync(join(workspace, folder), constants.W_OK);
  }
}
