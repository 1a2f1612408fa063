import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { linkPackages, makeWorkspace } from "../../scripts/workspace.ts";
import { read, readJson, snapshot, tree } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { runIn, solvedWorkspace } from "../support/workspace.ts";

const LAB = "26-your-server";
const npm = (cwd, ...args) =>
  execa("npm", args, {
    cwd,
    env: { npm_config_prefer_offline: "true", npm_config_audit: "false" },
  });

/** Installs, tests and packs the package, and returns its bin from an install of the tarball. */
async function shipped(folder, name) {
  await npm(folder, "install");
  expect((await npm(folder, "test")).stdout).toMatch(/built, 2026-07-28.*fail 0/s);
  await npm(folder, "run", "typecheck");
  tree({ ".env": "KEY=secret" }, folder);
  await npm(folder, "pack");

  const elsewhere = tree({ "package.json": "{}" });
  await npm(elsewhere, "install", join(folder, `${name}-0.1.0.tgz`));
  const installed = Object.keys(snapshot(join(elsewhere, "node_modules", name)));
  expect(installed.sort()).toEqual(["README.md", "dist/cli.js", "package.json"]);
  return join(elsewhere, "node_modules/.bin", name);
}

async function expectHealthy(...command) {
  const { stdout } = await mcplab(["doctor", "--json", "--timeout", "60", "--", ...command]);
  expect(JSON.parse(stdout).findings.filter(({ level }) => /error|warning/.test(level))).toEqual(
    [],
  );
}

test("a handout from the packed kit makes a package that works without it", async () => {
  const [kit, handout, folder] = [scratch(), scratch(), join(scratch(), "Word Counter")];
  await npm(ROOT, "pack", "--pack-destination", kit);
  await execa("tar", ["-xzf", readdirSync(kit)[0]], { cwd: kit });
  const root = linkPackages(join(kit, "package"));
  await mcplab(["init", handout, "--no-solutions", "--no-install"], { root });
  expect((await runIn(linkPackages(handout), "new", folder)).exitCode).toBe(0);
  for (const gone of [kit, handout]) rmSync(gone, { recursive: true });

  const fromClone = join(scratch(), "Word Counter");
  await mcplab(["new", fromClone]);
  expect(snapshot(folder)).toEqual(snapshot(fromClone));

  const bin = await shipped(folder, "word-counter");
  await expectHealthy(bin);
  for (const revision of ["2025-11-25", "2026-07-28"]) {
    const args = [
      `"${bin}"`,
      "count_words",
      "text=one two three",
      "--json",
      "--revision",
      revision,
    ];
    const { stdout } = await mcplab(["call", ...args]);
    expect(JSON.parse(stdout).structuredContent).toEqual({ words: 3 });
  }
});

test("a package from lab 26 has the learner's files, and their examples as its tests", async () => {
  const root = solvedWorkspace(LAB);
  const lab = join(root, "labs", LAB);
  const picture = Buffer.from([0xff, 0xfe, 0, 13, 10]);
  renameSync(join(lab, "your-server.ts"), join(lab, "server.ts"));
  const examples = read(lab, "examples.json");
  tree(
    {
      "your-server.ts": 'import "../shared.ts";\nexport { createServer } from "./server.ts";',
      "../shared.ts": 'import "yaml";',
      "examples.json": `\ufeff// Mine\n${examples}`.replaceAll("\n", "\r\n"),
      "test-data/gauge.png": picture,
      "main.ts": `${read(lab, "main.ts")}console.error("Started");`,
      ".env": "KEY=secret",
    },
    lab,
  );
  const folder = join(scratch(), "rain");
  expect((await runIn(root, "new", folder, "--from-lab")).stdout).toContain("edited main.ts");
  expect(snapshot(folder)["test/test-data/gauge.png"]).toBe(picture.toString("latin1"));
  expect(Object.values(snapshot(folder)).join()).not.toContain("KEY=secret");
  expect(readJson(folder, "package.json").dependencies).toHaveProperty("yaml");

  const bin = await shipped(folder, "rain");
  const data = join(folder, "test/test-data");
  expect(snapshot(data)).toEqual(snapshot(join(lab, "test-data")));
  await expectHealthy(bin, data);
  const { stdout } = await mcplab(["call", `"${bin}" "${data}"`, "list_stations", "--json"]);
  expect(JSON.parse(stdout).structuredContent.stations).toContain("summit");
  await expect(execa(bin, [join(data, "none")])).rejects.toThrow("There is no folder");

  const wrong = [
    { structured: { stations: ["summit"] } },
    { text: "harbour" },
    { without: "summit" },
    { error: "summit" },
    { txet: "summit" },
  ].map((expect) => ({ tool: "list_stations", expect }));
  tree({ "test/examples.json": JSON.stringify(wrong) }, folder);
  const failed = await npm(folder, "test").catch((error) => error);
  // Only the test of server.json is left.
  expect([failed.exitCode, /pass (\d+)/.exec(failed.stdout)[1]]).toEqual([1, "1"]);
});

test("--from-lab names what is wrong with the lab, and makes nothing", async () => {
  const root = makeWorkspace(scratch(), []);
  const folder = join(scratch(), "mine");
  const cases = [
    [{}, /TODO 1 at .*your-server\.ts:\d+ is not filled in/],
    [{ "your-server.ts": "export const = 1;" }, /does not build\. your-server\.ts:1: /],
    [{ "your-server.ts": 'import "not-installed";' }, /npm install not-installed/],
    [{ "your-server.ts": 'import "../../grader/engine/root.js";' }, /outside labs\//],
    [{ "your-server.ts": "", "cli.ts": "" }, /would be src\/cli\.ts/],
  ];
  for (const [files, reason] of cases) {
    tree(files, join(root, "labs", LAB));
    expect(await runIn(root, "new", folder, "--from-lab")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(reason),
    });
    expect(existsSync(folder)).toBe(false);
  }
});
