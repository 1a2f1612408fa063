// Handouts that have only some labs, with only the packages that they name.

import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { labNames } from "../../grader/engine/course/catalogue.ts";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { startWeb } from "../../scripts/web.ts";
import { linkPackages, startWatch } from "../../scripts/workspace.ts";
import { solvedLabs } from "../support/code.ts";
import { read, readJson, snapshot, tarball, tree } from "../support/files.ts";
import { mcplab, scratch, writeCode } from "../support/mcplab.ts";
import { ownFinal } from "../support/own-final.ts";
import { unpackRelease } from "../support/release.ts";
import { git, linkDeclared, runIn } from "../support/workspace.ts";

async function init(folder, ...args) {
  const { exitCode, stdout, stderr } = await mcplab(["init", folder, "--no-install", ...args]);
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

async function handoutOf(...args) {
  const root = scratch();
  await init(root, ...args);
  return linkDeclared(root);
}

const labsIn = (root) =>
  readdirSync(join(root, "labs"))
    .filter((it) => /^\d/.test(it))
    .map((it) => Number.parseInt(it, 10));

test("three weeks: one course file each, into one git repository", async () => {
  const mine = tree({
    "week1.yaml":
      "title: FOR-ME-ONLY\nseed: 987654321012\nlabs: [json-rpc]\nchecks: {1: more.ts}\nadjust: adjust.csv",
    "week2.yaml": "labs: [first-server]",
    "week3.yaml": "labs: {server: 1}\nfinal: 1\nquestions: final",
    "more.ts": "// FOR-ME-ONLY\nexport default [];",
    "adjust.csv": "student,reason\nann,FOR-ME-ONLY",
    ...ownFinal("final"),
  });
  const [repository, root] = [scratch(), scratch()];
  await git(repository, "init");
  async function publish(...args) {
    const said = await init(repository, ...args);
    await git(repository, "add", "--all");
    await git(repository, "commit", "-m", "More");
    const found = await git(repository, "grep", "-lE", "FOR-ME-ONLY|987654321012").catch(
      (it) => it,
    );
    expect([found.exitCode, found.stdout]).toEqual([1, ""]);
    return said;
  }
  const update = (from = pathToFileURL(repository).href) =>
    runIn(root, "update", from, "--no-install");

  expect(await publish("--course", join(mine, "week1.yaml"))).toMatch(
    /Labs +01-json-rpc\n.*none\n.*none/,
  );
  await git(root, "clone", repository, ".");
  linkDeclared(root);
  writeCode(join(root, "labs"), solvedLabs("01-json-rpc"));
  const work = read(root, "labs/01-json-rpc/jsonrpc.ts");

  await publish("--course", join(mine, "week2.yaml"));
  await git(root, "pull", "--autostash");
  expect(labsIn(root)).toEqual([1, 5]);
  await publish("--release", "1");
  expect(labsIn(repository)).toEqual([1, 5]);
  expect(await publish("--course", join(mine, "week3.yaml"))).toMatch(
    /References +01-json-rpc\n.*your questions/,
  );
  expect((await update()).stdout).toContain("New labs: 02-server");
  expect(readdirSync(join(root, "solutions"))).toEqual(["01-json-rpc"]);
  expect(readdirSync(join(root, "course/final"))).toEqual(["questions.yaml"]);
  expect((await runIn(root, "hint", "1")).stdout).toContain("node mcplab solution json-rpc");

  // Neither the whole kit nor a handout of one lab, here as a tarball, changes what is out.
  expect((await update(ROOT)).stdout).toBe("Updated 0 files and removed 0.");
  const single = scratch();
  await init(single, "--labs", "5");
  const files = Object.entries(snapshot(single)).map(([path, it]) => [
    path,
    Buffer.from(it, "latin1"),
  ]);
  const archive = join(tree({ "h.tgz": tarball(Object.fromEntries(files)) }), "h.tgz");
  expect((await update(archive)).stdout).toBe("Updated 0 files and removed 0.");
  expect([labsIn(root), read(root, "labs/01-json-rpc/jsonrpc.ts")]).toEqual([[1, 2, 5], work]);

  const taken = await mcplab(["quiz", "final"], { root, input: "b\n-32601\n" });
  expect(taken.stdout, taken.stderr).toContain("All answered. Hand in");
  const [uploads, out] = [scratch(), scratch()];
  expect((await runIn(root, "pack", "--out", join(uploads, "ann.zip"))).stderr).toBe("");
  await mcplab([
    "grade",
    uploads,
    "--course",
    join(mine, "week3.yaml"),
    "--out",
    out,
    "--disposable",
  ]);
  expect(readJson(out, "results.json").students).toMatchObject([
    { percent: 50, final: { score: 2, max: 2 } },
  ]);
});

test("every command works in a handout of one lab, and names what is not out", async () => {
  const root = await handoutOf("--labs", "1");
  const says = async (line) => {
    const { stdout, stderr } = await runIn(root, ...line.split(" "));
    return `${stdout}${stderr}`.replace(/\s+/g, " ");
  };
  for (const command of [
    "check",
    "watch",
    "hint",
    "trace",
    "reset",
    "run",
    "solution",
    "call",
    "doctor",
    "config",
    "quiz",
  ]) {
    expect(await says(`${command} 6`), command).toMatch(
      /^mcplab: Lab 06-doc-server.* is not out yet\. .*mcplab update FROM$/,
    );
  }
  expect(await says("conformance")).toContain("20-capstone is not out yet");
  expect(await says("quiz final")).toContain("The final is not out yet");
  expect(await says("quiz --list")).toMatch(/^(?!.*(doc-server|quiz final)).*json-rpc/);
  expect(await says("--help")).not.toContain("solution");
  for (const line of [
    "grade . --out x",
    "merge x --out y",
    "export quiz",
    `init ../${randomUUID()} --course x`,
  ]) {
    expect(await says(line), line).toMatch(/This is a handout.*own copy of the kit.*mcplab check$/);
  }
  for (let step = 0; step < 2; step++) await says("hint");
  expect(await says("hint")).toMatch(/Still stuck\? node mcplab trace json-rpc$/);

  const web = await startWeb(root);
  onTestFinished(web.stop);
  const page = async (path) => (await fetch(web.url + path)).text();
  const brief = "/labs/01-json-rpc/README.md";
  await expect.poll(() => page(brief), { timeout: 60_000 }).toContain('id="lab-hints"');
  expect(await page(brief)).not.toMatch(/solution/i);
  expect(await page("/path")).toMatch(/\d+ labs not out yet/);
  expect(await page("/labs")).toMatch(/Not out yet.*A document server/s);
  expect(await page("/labs/02-server/README.md")).toContain("Lab 02-server is not out yet");
  expect(await page("/course/README.md")).toContain("02-server (not out yet)</a>");
  expect(await page("/quiz")).not.toMatch(/quiz\/final|topic-server/);
  expect(await page("/quiz/final")).toContain("The final is not out yet");

  writeCode(join(root, "labs"), solvedLabs("01-json-rpc"));
  await expect.poll(() => page(brief), { timeout: 60_000 }).toContain("Every check holds");
  expect(await page(brief)).not.toMatch(/solution|the reference/i);
  expect(await says("hint")).toBe("Nothing fails in 01-json-rpc.");
  expect(await says("list")).toMatch(
    /1 of 1 labs passed.* Not out yet: 02-server, .*That is all for now\.$/,
  );
  expect((await execa("npm", ["test"], { cwd: root })).stderr).toBe("");

  const watch = startWatch(root);
  await watch.shows(/labs not out yet/);
  watch.press("\r");
  expect(await watch.shows(/passes\. That is all for now.*Not out yet: 02-server/s)).not.toContain(
    "solution",
  );
  await watch.quit();
  expect(await page("/")).toMatch(/Every step.*Not out yet.*A server/s);
});

test.each(labNames().map(({ folder }) => folder))(
  "%s gets full marks in a handout of its own",
  async (folder) => {
    const root = await handoutOf("--labs", folder);
    writeCode(join(root, "labs"), solvedLabs(...readdirSync(join(root, "labs"))));
    const { exitCode, stdout, stderr } = await runIn(root, "check", folder);
    expect(exitCode, stdout + stderr).toBe(0);
  },
);

test("a handout of the first release loses no lab, and gets the student's README and fewer packages", async () => {
  const [release, root, staged] = [
    await unpackRelease(),
    scratch(),
    await handoutOf("--labs", "1"),
  ];
  await mcplab(["init", root, "--no-solutions", "--no-install"], { root: release });
  linkPackages(root);
  const before = snapshot(root);
  expect((await runIn(root, "update", staged)).stderr).toContain("newer mcplab");
  const repair = await runIn(staged, "update", ".", "--workspace", root, "--no-install");
  expect(repair.stderr).toMatch(/nothing was changed.*--labs 2,3,/);
  expect(snapshot(root)).toEqual(before);

  await runIn(root, "update", ROOT, "--no-install");
  // Only what the first release installed, and an npm that installs nothing.
  linkDeclared(root, Object.keys(readJson(release, "package.json").dependencies));
  const tools = tree({ npm: "#!/bin/sh" });
  await execa("chmod", ["+x", join(tools, "npm")]);
  await mcplab(["list"], { root, env: { PATH: `${tools}:${process.env.PATH}` } });
  expect(read(root, "README.md")).toMatch(/^# Your MCP labs/);
  expect(readJson(root, "package.json").dependencies).toEqual(
    readJson(staged, "package.json").dependencies,
  );
  expect((await runIn(linkDeclared(root), "list")).stdout).toContain(
    `0 of ${labNames().length} labs`,
  );
  expect((await runIn(root, "update", staged)).stdout).toBe("Updated 0 files and removed 0.");
});
