import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeWorkspace, startWatch } from "../../scripts/workspace.ts";
import { solved } from "../support/code.ts";
import { snapshot } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";
import { unpackRelease } from "../support/release.ts";
import { git, runIn } from "../support/workspace.ts";

const WORK = "labs/01-json-rpc/jsonrpc.ts";
const SOLVED = solved();

const filesOf = (root, folder) => snapshot(join(root, folder));

/** Like a clone, it has no copies of the labs but git's. */
async function clone() {
  const root = makeWorkspace(scratch());
  rmSync(join(root, ".skeletons"), { recursive: true });
  await git(root, "init");
  await git(root, "add", "labs");
  await git(root, "commit", "-m", "Start");
  return root;
}

test.each([
  ["a clone", clone],
  ["a workspace", () => makeWorkspace(scratch())],
  ["a handout", () => makeWorkspace(scratch(), [])],
])("in %s, reset brings back a deleted lab, and the rest works meanwhile", async (_kind, make) => {
  const root = await make();
  const before = filesOf(root, "labs/02-server");
  writeFileSync(join(root, WORK), SOLVED);
  rmSync(join(root, "labs/02-server"), { recursive: true });

  const advice = expect.stringMatching(/labs\/02-server .*node\s+mcplab\s+reset\s+server/s);
  expect((await runIn(root, "check", "1")).exitCode).toBe(0);
  expect(await runIn(root, "list")).toMatchObject({ exitCode: 0, stdout: advice });
  for (const args of [["check"], ["check", "2"], ["hint", "3"]]) {
    expect(await runIn(root, ...args)).toMatchObject({ exitCode: 2, stderr: advice });
  }

  expect(await runIn(root, "reset", "2")).toMatchObject({ exitCode: 0, stderr: "" });
  expect(filesOf(root, "labs/02-server")).toEqual(before);
  expect((await runIn(root, "check", "2")).stdout).toContain("TODO A1");
  expect((await runIn(root, "list")).stdout).not.toContain("missing");
});

test("every lab can be brought back, even when labs/ itself is gone", async () => {
  const root = makeWorkspace(scratch());
  const before = filesOf(root, "labs");
  rmSync(join(root, "labs"), { recursive: true });
  expect((await runIn(root, "list")).stderr).toContain("reset json-rpc");
  // Last first, so that no lab's checks find an earlier lab's.
  for (const folder of new Set(
    Object.keys(before)
      .map((name) => name.split("/")[0])
      .sort()
      .reverse(),
  )) {
    expect(await runIn(root, "reset", folder)).toMatchObject({ exitCode: 0, stderr: "" });
  }
  expect(filesOf(root, "labs")).toEqual(before);
});

test("a deletion that was committed is undone, and without git reset says what to do", async () => {
  const root = await clone();
  const before = filesOf(root, "labs/05-first-server");
  await git(root, "rm", "-r", "labs/05-first-server");
  await git(root, "commit", "-m", "Oops");
  await runIn(root, "reset", "5");
  expect(filesOf(root, "labs/05-first-server")).toEqual(before);

  for (const path of [".git", "labs/05-first-server"])
    rmSync(join(root, path), { recursive: true });
  expect((await runIn(root, "reset", "5")).stderr).toContain(
    "copy labs/05-first-server from the kit",
  );
});

test("backups that the first release made are listed, and come back byte for byte", async () => {
  const [old, root] = [await unpackRelease(), makeWorkspace(scratch())];
  const latin = Buffer.from(`// caf\xe9\r\n${SOLVED}`, "latin1");
  for (const content of [latin, "// one line"]) {
    writeFileSync(join(old, WORK), content);
    await runIn(old, "reset", "1");
  }
  // A copy would lose the folders' times, which alone order two backups of the same second.
  renameSync(join(old, ".mcplab"), join(root, ".mcplab"));
  expect((await runIn(root, "reset", "1", "--list")).stdout).toMatch(
    /1 .* lines of your own.*2 .* lines? of your own/s,
  );
  expect((await runIn(root, "reset", "1", "--undo", "1")).stdout).toContain("back as it was");
  expect(readFileSync(join(root, WORK))).toEqual(latin);
});

test("a file past a limit stops no command but pack, and watch mode sees it mended", async () => {
  const root = makeWorkspace(scratch());
  const large = "1".repeat(2 ** 20 + 1);
  for (const lab of ["01-json-rpc", "06-doc-server"])
    writeFileSync(join(root, "labs", lab, "large.json"), large);
  writeFileSync(join(root, WORK), SOLVED);
  for (const args of [["check", "1"], ["list"], ["reset", "1"], ["reset", "6"]]) {
    expect(await runIn(root, ...args)).toMatchObject({ exitCode: 0, stderr: "" });
  }
  const { stdout, stderr } = await runIn(root, "pack");
  expect(stdout + stderr).toMatch(/large.json .*1 MB/);

  writeFileSync(join(root, WORK), `import "./large.json";\n${SOLVED}`);
  const watch = startWatch(root, ["1"]);
  onTestFinished(() => watch.quit());
  await watch.shows(/Which way/);
  watch.press("\r");
  await watch.shows(/01-json-rpc\/large.json cannot be used/);
  writeFileSync(join(root, "labs/01-json-rpc/large.json"), "1");
  await watch.shows(/01-json-rpc passes/);
});
