import { setPriority } from "node:os";
import { join, relative } from "node:path";
import { execa } from "execa";
import { CACHE } from "../engine/build/cache.js";
import { diskProblem, replaceFile } from "../engine/course/disk.js";
import type { LabName } from "../engine/course/lab.ts";
import { ROOT } from "../engine/course/paths.ts";
import { skeletonCode, workspaceCode } from "../engine/pick/sources.ts";

const LOWEST_PRIORITY = 19;

/** The compiler's complaints about the lab's edited files, one line each. They never cost points. */
export async function typeErrors({ folder }: LabName, signal: AbortSignal): Promise<string[]> {
  const project = join(CACHE, `tsconfig.${folder}.json`);
  const root = relative(CACHE, ROOT);
  const config = { extends: `${root}/tsconfig.json`, include: [`${root}/labs/${folder}/*.ts`] };
  try {
    replaceFile(project, JSON.stringify(config), { fsync: false });
  } catch (error) {
    if (diskProblem(error)) return [];
    throw error;
  }

  const compiler = execa("tsc", ["--project", project, "--pretty", "false"], {
    cwd: ROOT,
    preferLocal: true,
    cancelSignal: signal,
    reject: false,
  });
  // The next verdict matters more.
  if (compiler.pid) setPriority(compiler.pid, LOWEST_PRIORITY);
  const { stdout } = await compiler;
  if (!stdout) return [];
  // A given file may name a package that this workspace has not installed.
  const [code, skeleton] = [workspaceCode(), skeletonCode()];
  const isEdited = (key: string) => code.get(key)?.text !== skeleton.get(key)?.text;
  return [...stdout.matchAll(/^(labs\/.+?)\((\d+),\d+\): error TS\d+: (.*)$/gm)]
    .filter(
      ([, path = ""]) => path.startsWith(`labs/${folder}/`) && isEdited(path.slice("labs/".length)),
    )
    .map(([, path, line, message]) => `${path}:${line} ${message}`);
}
