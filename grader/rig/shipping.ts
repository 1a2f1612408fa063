// For labs that grade what a student ships: npm inside the sandbox, and zip files.

import { join } from "node:path";
import { deferred } from "../engine/converse/deferred.ts";
import type { Tester } from "../engine/converse/tester.ts";
import { UsageError } from "../engine/course/errors.ts";
import { NPM_MAIN, npmFolder } from "../engine/run/npm.ts";
import { clip, fieldsOf } from "../engine/wire/json.ts";
import type { ScratchFolder } from "./scratch-folder.ts";

const MAX_OUTPUT = 1024 * 1024;
const ZIP_LIMITS = { entries: 500, megabytes: 20 };

/**
 * Runs npm on this folder, offline and with no script, and gives its stdout. It has a cache and a
 * configuration of its own. Give it no package with dependencies: one from git would be fetched.
 */
export async function runNpm(t: Tester, folder: ScratchFolder, args: string[]): Promise<string> {
  const npm = npmFolder();
  if (!npm)
    throw new UsageError("This lab needs npm, and there is none beside Node or on the PATH.");
  const home = folder.absolute("../npm-home");
  const options = [
    `--prefix=${folder.root}`,
    ...["cache", "userconfig", "globalconfig"].map((name) => `--${name}=${join(home, name)}`),
    ...["--offline", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"],
    ...["--loglevel=error", "--logs-max=0"],
  ];
  const launch = {
    command: process.execPath,
    args: [join(npm, NPM_MAIN), ...args, ...options],
    cwd: folder.root,
    env: { HOME: home, USERPROFILE: home },
  };
  const printed = { stdout: "", stderr: "" };
  const keep = (stream: keyof typeof printed) => (chunk: unknown) => {
    if (printed[stream].length < MAX_OUTPUT && chunk instanceof Buffer) printed[stream] += chunk;
  };
  const exit = deferred<unknown>();
  const what = `npm ${args[0]}`;
  t.note(`The grader runs ${what}.`);
  await t.child.launch(launch, { stdout: keep("stdout"), stderr: keep("stderr"), exit: exit.put });
  if (fieldsOf(await t.until(exit.value, what)).status === 0) return printed.stdout;
  const said = printed.stderr.replace(/^npm (error|ERR!) ?/gm, "").replace(/\s+/g, " ");
  return t.fail(`${what} failed: ${clip(said.trim(), 300)}`);
}

/** The files of a zip that student code has made, by path. `what` names it: "the bundle". */
export async function unzip(t: Tester, bytes: unknown, what: string): Promise<Map<string, Buffer>> {
  const { openArchive } = await t.graderWork(import("../engine/pick/zip.ts"));
  async function read(): Promise<Map<string, Buffer>> {
    if (!(bytes instanceof Buffer)) throw new Error("it is no zip file");
    const { items } = await openArchive(bytes, ZIP_LIMITS.entries);
    if (items.reduce((sum, { size }) => sum + size, 0) > ZIP_LIMITS.megabytes * 1024 * 1024) {
      throw new Error(`it unpacks to over ${ZIP_LIMITS.megabytes} MB`);
    }
    const files = new Map<string, Buffer>();
    for (const { path, hazard, read } of items) {
      if (hazard) throw new Error(`${clip(path, 100)} ${hazard}`);
      files.set(path, await read());
    }
    return files;
  }
  return t.blame(t.graderWork(read()), `Unpacking ${what}`);
}
