import { symlinkSync, writeFileSync } from "node:fs";
import { setPriority } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { diskProblem } from "../engine/course/disk.js";
import type { Lab } from "../engine/course/lab.ts";
import { displayPath, ROOT } from "../engine/course/paths.ts";
import { withTempFolder } from "../engine/course/temp-folder.ts";
import { type Code, isReachable, writeCode } from "../engine/pick/code.ts";
import { skeletonOf } from "../engine/pick/sources.ts";

const LOWEST_PRIORITY = 19;

/** The compiler's complaints about the lab's edited files, one line each. They never cost points. */
export async function typeErrors(lab: Lab, code: Code, signal?: AbortSignal): Promise<string[]> {
  const reachable = new Map([...code].filter(([key]) => isReachable(lab, key)));
  const said = await compile(reachable, `${lab.folder}/**/*.ts`, signal).then(
    ({ stdout }) => stdout,
    // Windows cannot link to a kit on a network drive.
    (error) => (diskProblem(error) || error.syscall === "symlink" ? "" : Promise.reject(error)),
  );
  if (!said) return [];
  const skeleton = skeletonOf(lab);
  return [...said.matchAll(/^(.+?)\((\d+),\d+\): error TS\d+: (.*)$/gm)].flatMap(
    ([, key = "", line, message]) => {
      const file = code.get(key);
      // A given file may name a package that this workspace has not installed.
      const isEdited = key.startsWith(`${lab.folder}/`) && file?.text !== skeleton.get(key)?.text;
      return file && isEdited ? `${displayPath(file.path)}:${line} ${message}` : [];
    },
  );
}

/** Runs the compiler on a copy of the code, which need not lie in `labs/`. `include` is a glob. */
export function compile(code: Code, include: string, signal?: AbortSignal) {
  return withTempFolder(async (folder) => {
    writeCode(folder, code);
    const config = { extends: join(ROOT, "tsconfig.json"), include: [include] };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
    writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
    symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
    const compiler = execa("tsc", ["--pretty", "false"], {
      cwd: folder,
      preferLocal: true,
      cancelSignal: signal,
      reject: false,
    });
    // The next verdict matters more.
    if (signal && compiler.pid) setPriority(compiler.pid, LOWEST_PRIORITY);
    return compiler;
  });
}
