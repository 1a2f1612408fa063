// Shell scripts play the programs of Windows.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { closeRelays, launch } from "../../grader/engine/run/child/relay.ts";
import { killTree } from "../../grader/engine/run/kill-tree.ts";
import { causeOfExit } from "../../grader/workbench/connect/early-exit.ts";
import { spawnPiped } from "../../grader/workbench/connect/spawn.ts";
import { fakePrograms, pretendPlatform } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

function fakeTaskkill() {
  const programs = fakePrograms({ taskkill: 'kill -9 "$2"' });
  vi.stubEnv("PATH", programs.PATH);
  pretendPlatform("win32");
  return programs;
}

test("a command line is ended with all that it started", async () => {
  const exit = vi.fn();
  const line = { command: "exec sleep 60", args: [], shell: true };
  launch(line, { stdout() {}, stderr() {}, exit });
  const { calls } = fakeTaskkill();
  closeRelays();
  expect(calls()).toEqual([expect.stringMatching(/^taskkill \/pid \d+ \/t \/f$/)]);
  await expect.poll(() => exit.mock.calls.length).toBe(1);
});

test.each(["exit 0", "kill -9 $$"])("after `%s`, the id is left alone", async (line) => {
  const child = spawn("sh", ["-c", line]);
  await once(child, "exit");
  const { calls } = fakeTaskkill();
  killTree(child);
  expect(calls()).toEqual([]);
});

test("a missing command is named, and never handed to cmd.exe", async () => {
  const { folder, calls } = fakePrograms({ "cmd.exe": "exit 1" });
  vi.stubEnv("comspec", join(folder, "cmd.exe"));
  pretendPlatform("win32");
  const { closed } = await spawnPiped({ command: "no-such-server", args: [] });
  expect(await closed).toBe('there is no command "no-such-server"');
  expect(calls()).toEqual([]);
});

test.each([
  [9009, ""],
  [1, "'uvx' is not recognized as an internal or external command,"],
  [49, "Python was not found; run without arguments to install from the Microsoft Store"],
])("status %i with %j is put down to a missing command", (status, stderrTail) => {
  expect(causeOfExit({ exit: { status }, stderrTail }, true)).toMatch(/^A command is missing/);
});
