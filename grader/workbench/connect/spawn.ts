import { type ChildProcess, spawn } from "node:child_process";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import which from "which";
import type { Launch } from "../../engine/run/child/relay.ts";
import type { Killable } from "../../engine/run/kill-tree.ts";
import { show } from "../../engine/wire/json.ts";

export interface Spawned {
  child: Killable &
    Pick<ChildProcess, "on"> & {
      stdin: Writable;
      stdout: Readable;
      stderr: Readable;
      kill(signal: NodeJS.Signals): boolean;
    };
  /** Resolves when it has ended and its pipes are closed, with the reason if it never started. */
  closed: Promise<string | undefined>;
}

interface SpawnOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  detached?: boolean;
}

/** Starts a program with three pipes. `env` is all of its environment. */
export async function spawnPiped(
  { command, args }: Launch,
  options: SpawnOptions = {},
): Promise<Spawned> {
  try {
    // execa takes longer to load than a whole call. Only Windows needs it, for scripts such as npx.
    // It would hand a missing command to cmd.exe, which starts, and then exits with a bare status.
    if (process.platform !== "win32" || !existsOnWindows(command, options)) {
      const child = spawn(command, args, options);
      const closed = new Promise<string | undefined>((resolve) => {
        child.on("close", () => resolve(undefined));
        child.on("error", ({ code }: NodeJS.ErrnoException) => resolve(whyNot(command, code)));
      });
      return { child, closed };
    }
  } catch {
    // Node throws some failures to start. execa reports those like any other.
  }
  const { execa } = await import("execa");
  const settings = { extendEnv: false, buffer: false, encoding: "buffer", reject: false } as const;
  const child = execa(command, args, { env: process.env, ...options, ...settings });
  const closed = child.then(({ code }) => (child.pid ? undefined : whyNot(command, code)));
  return { child, closed };
}

/** Where a shell would find this command. */
export function commandPath(command: string): string | undefined {
  return which.sync(command, { nothrow: true }) ?? undefined;
}

/** Windows looks in the working folder first, and then along the PATH, however that is spelled. */
function existsOnWindows(command: string, { cwd = "", env = process.env }: SpawnOptions): boolean {
  const path = Object.entries(env).findLast(([name]) => name.toUpperCase() === "PATH")?.[1];
  const here = resolve(cwd, command);
  return Boolean(
    statSync(here, { throwIfNoEntry: false })?.isFile() ||
      commandPath(here) ||
      which.sync(command, { path, nothrow: true }),
  );
}

function whyNot(command: string, code?: string): string {
  if (code === "EACCES") return `${show(command)} is not executable`;
  if (code !== "ENOENT") return `starting ${show(command)} failed with ${code}`;
  if (commandPath(command))
    return `the interpreter or the working folder of ${show(command)} is missing`;
  const advice = /\s/.test(command) ? ". Give the command and each argument as separate words" : "";
  return `there is no command ${show(command)}${advice}`;
}
