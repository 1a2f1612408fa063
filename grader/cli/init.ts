import { copyFileSync, existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { findLab } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import { displayPath, ROOT } from "../engine/course/paths.ts";
import { solutionCode } from "../engine/pick/sources.ts";
import { plain, plural } from "../engine/report/text.ts";
import { withKit } from "../learn/workspace/fetch.ts";
import { installKit, receiptOf } from "../learn/workspace/install.ts";

export interface InitOptions {
  solutions: boolean;
  release?: string;
  install: boolean;
}

export async function init(
  dir: string,
  { solutions, release, install }: InitOptions,
): Promise<void> {
  if (solutions && release !== undefined)
    throw new UsageError("--release goes with --no-solutions.");
  const released = (release ?? "")
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(findLab);
  solutionCode(released);
  const workspace = resolve(dir);
  const found = statSync(workspace, { throwIfNoEntry: false });
  if (found && (!found.isDirectory() || readdirSync(workspace).some((name) => name !== ".git"))) {
    throw new UsageError(
      `${dir} is not an empty folder. To update a workspace, run \`update\` in it.`,
    );
  }

  installKit(ROOT, workspace, solutions ? "all" : released.map(({ folder }) => folder));
  // The versions that this kit was tested with. npm drops those that a learner does not need.
  const lock = join(ROOT, "package-lock.json");
  if (existsSync(lock)) copyFileSync(lock, join(workspace, "package-lock.json"));
  if (install) await installPackages(workspace);

  console.log(
    `Made ${solutions ? "a workspace" : "a handout"} in ${displayPath(workspace) || "."}`,
  );
  console.log(`In that folder, run: ${install ? "" : "npm install && "}npm start`);
}

export async function update(from: string, { install }: { install: boolean }): Promise<void> {
  const receipt = receiptOf(ROOT);
  if (!existsSync(receipt.path)) {
    throw new UsageError(
      "This folder was not made by `init`. In a clone, run: git pull --autostash",
    );
  }
  const { written, removed, kept } = await withKit(from, (kit) => {
    // A newer handout says which references are released. A whole kit leaves a handout a handout.
    const theirs = receiptOf(kit);
    const mine = receipt.read().references;
    return installKit(
      kit,
      ROOT,
      mine !== "all" && existsSync(theirs.path) ? theirs.read().references : mine,
    );
  });
  if (install && written.includes("package.json")) await installPackages(ROOT);

  console.log(`Updated ${plural(written.length, "file")} and removed ${removed.length}.`);
  if (kept.length > 0)
    console.log("You edited these, so they stay. The kit's new version is beside each:");
  for (const path of kept) console.log(plain(`  ${path}  ${path}.new`));
}

async function installPackages(cwd: string): Promise<void> {
  console.log("Installing packages…");
  const { failed, all } = await execa("npm", ["install"], { cwd, all: true, reject: false });
  if (failed)
    throw new UsageError(`The files are in place, but npm install failed in ${cwd}:\n${all}`);
}
