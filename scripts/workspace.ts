// Scratch workspaces, and watch mode as a user meets it, for the tests and the benchmark.

import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { ROOT } from "../grader/engine/course/paths.ts";
import { installKit } from "../grader/learn/workspace/install.ts";
import type { References } from "../grader/learn/workspace/selection.ts";

const KIT = ["bin", "grader", "labs", "solutions", "course", "package.json", "vitest.config.ts"];

/** Gives the folder this checkout's packages, in place of an install. */
export function linkPackages(folder: string): string {
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  return folder;
}

/** As much of this checkout as its commands need, without the packages. */
export function copyKit(folder: string): string {
  for (const part of KIT) cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  return folder;
}

/** What `init` makes, ready to run. */
export function makeWorkspace(folder: string, references: References = "all"): string {
  installKit(ROOT, folder, references);
  return linkPackages(folder);
}

export const PRETEND_TERMINAL = `data:text/javascript,
  const { stdin, stdout } = process;
  Object.assign(stdin, { isTTY: true, setRawMode: () => stdin });
  Object.assign(stdout, { isTTY: true, columns: 100, rows: 50 });`;
const NEW_FRAME = "\x1b[H\x1b[J";
const GIVE_UP_MS = 120_000;

export function startWatch(workspace: string, args: string[] = []) {
  const watch = execa(
    process.execPath,
    ["--import", PRETEND_TERMINAL, "bin/mcplab.js", "watch", ...args],
    {
      cwd: workspace,
      env: { MCPLAB_STATE: join(workspace, ".mcplab") },
      buffer: false,
      reject: false,
      stderr: "inherit",
    },
  );
  let frame = "";
  let onFrame = () => {};
  watch.stdout.setEncoding("utf8").on("data", (text: string) => {
    frame = (frame + text).split(NEW_FRAME).at(-1) ?? "";
    onFrame();
  });

  return {
    pid: watch.pid,
    press: (key: string) => watch.stdin.write(key),
    /** Resolves with the screen once it fits the pattern. */
    shows: (pattern: RegExp) =>
      new Promise<string>((resolve, reject) => {
        const giveUp = () => reject(new Error(`The screen never showed ${pattern}:\n${frame}`));
        const timer = setTimeout(giveUp, GIVE_UP_MS);
        onFrame = () => {
          const screen = stripVTControlCharacters(frame);
          if (!pattern.test(screen)) return;
          clearTimeout(timer);
          resolve(screen);
        };
        onFrame();
      }),
    async quit(): Promise<number | undefined> {
      watch.stdin.end("q");
      return (await watch).exitCode;
    },
  };
}
