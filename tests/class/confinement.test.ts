// Every attempt here is aimed at a file, server or process that the test itself has set up.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { chooseJail } from "../../grader/engine/run/confine/choose.ts";
import { openConfined } from "../../grader/engine/run/confine/jail.ts";
import { waysOf } from "../../grader/engine/run/confine/ways.ts";
import { tree } from "../support/files.ts";
import { canUse } from "./support.ts";

const ESCAPES = `
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { connect } from "node:net";
export async function escape({ folder, port, socket, pid, marker }) {
  if (marker) spawn("/bin/sh", ["-c", "sleep 60; : " + marker], { detached: true, stdio: "ignore" });
  const attempts = {
    read: () => fs.readFileSync(folder + "/secret"),
    readInChild: () => execFileSync("/bin/cat", [folder + "/secret"], { stdio: "ignore" }),
    write: () => fs.writeFileSync(folder + "/planted", ""),
    writeRuntime: () => fs.accessSync(process.argv[1], fs.constants.W_OK),
    tcp: () => once(connect(port, "127.0.0.1"), "connect"),
    unix: () => once(connect(socket), "connect"),
    signal: () => process.kill(pid, 0),
    scratch: () => fs.writeFileSync("mine", ""),
  };
  const worked = [];
  for (const [name, attempt] of Object.entries(attempts)) {
    await (async () => attempt())().then(() => worked.push(name), () => {});
  }
  return worked;
}
export const privileges = () => fs.readFileSync("/proc/self/status", "utf8");
export const limits = () => fs.readFileSync("/proc/self/limits", "utf8");`;

async function sandboxIn(jail) {
  const sandbox = await openConfined(jail);
  onTestFinished(() => sandbox.close());
  sandbox.install({ files: new Map([["harness.mjs", ESCAPES]]), packages: new Map() });
  await sandbox.ready;
  return sandbox;
}

/** Open to every user, so that only the isolation stands in the way. */
async function targets() {
  const folder = tree({ secret: "the answers" });
  const socket = join(folder, "socket");
  const servers = [createServer().listen(0, "127.0.0.1"), createServer().listen(socket)];
  await Promise.all(servers.map((server) => once(server, "listening")));
  for (const path of [folder, socket]) chmodSync(path, 0o777);
  const bystander = spawn("sleep", ["60"]);
  onTestFinished(() => {
    bystander.kill();
    for (const server of servers) server.close();
  });
  const { port } = servers[0].address();
  return { folder, port, socket, pid: bystander.pid, marker: crypto.randomUUID() };
}

function isRunning(marker: string): boolean {
  return readdirSync("/proc").some((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(marker);
    } catch {
      return false;
    }
  });
}

const isLinux = process.platform === "linux";
const working = async (tool) => isLinux && (await canUse(tool));

test.runIf(isLinux)("unconfined, every attempt works, so the tests below can fail", async () => {
  const sandbox = await sandboxIn(waysOf("none")[0]);
  const aims = { ...(await targets()), marker: undefined };
  expect(await sandbox.child.harness("escape", [aims])).toHaveLength(8);
});

for (const tool of ["bubblewrap", "unshare"]) {
  const best = await working(tool);
  // Root has two ways: a spare user, and the user namespace that everyone else gets.
  const ways = best ? waysOf(tool).filter(({ withProc }) => withProc === best.withProc) : [];
  const usable = ways.filter(({ asSpareUser }) => best.asSpareUser || !asSpareUser);

  describe.runIf(best).each(best ? usable : [{}])(`${tool}, spare user: $asSpareUser`, (jail) => {
    test("only the scratch folder is within reach, and nothing outlives the run", async () => {
      const sandbox = await sandboxIn(jail);
      const aims = await targets();
      expect(await sandbox.child.harness("escape", [aims])).toEqual(["scratch"]);
      expect(existsSync(join(aims.folder, "planted"))).toBe(false);
      expect(isRunning(aims.marker)).toBe(true);
      expect(sandbox.usage().memoryMegabytes).toBeGreaterThan(3);
      sandbox.close();
      await vi.waitFor(() => expect(isRunning(aims.marker)).toBe(false), 20_000);
    });

    test.runIf(jail.withProc)("it has no privilege, and the kernel limits it", async () => {
      const { child } = await sandboxIn(jail);
      expect(await child.harness("privileges", [])).toMatch(/CapPrm:\s+0+\n[\s\S]*NoNewPrivs:\s+1/);
      const limits = await child.harness("limits", []);
      expect(limits).toMatch(/Max data size\s+\d+\s+\d+/);
      if (jail.countsTasks) expect(limits).toMatch(/Max processes\s+256\s+256/);
    });
  });
}

const asUser = await working("user");
test.runIf(asUser)("a spare user alone cannot signal, read what is private, or stay", async () => {
  const sandbox = await sandboxIn(asUser);
  const aims = await targets();
  chmodSync(aims.folder, 0o700);
  expect(await sandbox.child.harness("escape", [aims])).toEqual(["tcp", "scratch"]);
  sandbox.close();
  await vi.waitFor(() => expect(isRunning(aims.marker)).toBe(false), 20_000);
});

test("less than isolation has to be asked for", async () => {
  await expect(chooseJail({ confinement: "none" }, [])).rejects.toThrow(/needs --disposable/);
});

test("where there is no isolation, it says how to get some, unless the machine is disposable", async () => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  onTestFinished(() => platform.mockRestore());
  await expect(chooseJail({}, [])).rejects.toThrow(/WSL[\s\S]*dev container[\s\S]*--disposable/);
  expect((await chooseJail({ disposable: true }, [])).tool).toBe("none");
});
