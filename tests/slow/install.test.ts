import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { solvedLabs } from "../support/code.ts";
import { mcplab, scratch, writeCode } from "../support/mcplab.ts";
import { git } from "../support/workspace.ts";

async function tarball() {
  const folder = scratch();
  await execa("npm", ["pack", "--pack-destination", folder], { cwd: ROOT });
  return join(folder, readdirSync(folder)[0]);
}

/** A repository of its own, since the checkout may be shallow or have uncommitted changes. */
async function gitUrl() {
  const cwd = scratch();
  const { stdout } = await execa("git", ["ls-files", "-z"], { cwd: ROOT });
  for (const path of stdout.split("\0").filter((it) => it && existsSync(join(ROOT, it)))) {
    cpSync(join(ROOT, path), join(cwd, path));
  }
  await git(cwd, "init");
  await git(cwd, "add", ".");
  await git(cwd, "commit", "-m", "The kit");
  return `git+${pathToFileURL(cwd)}`;
}

test.each([tarball, gitUrl].map((make) => [make.name, make]))(
  "from a %s, init makes a workspace that stands alone",
  async (_name, make) => {
    const [from, cwd] = [await make(), scratch()];
    const root = join(cwd, "my course");
    const env = {
      npm_config_engine_strict: "true",
      npm_config_prefer_offline: "true",
      // npm 12 refuses a git URL without this.
      npm_config_allow_git: "all",
    };
    await execa("npm", ["install", "--prefix", join(cwd, "kit"), from], { cwd, env });
    await mcplab(["init", root], { root: join(cwd, "kit/node_modules/mcplab"), env });
    rmSync(join(cwd, "kit"), { recursive: true });

    const labs = solvedLabs("01-json-rpc", "05-first-server", "24-app", "25-ship");
    writeCode(join(root, "labs"), labs, (text) => text.replaceAll("\n", "\r\n"));
    const check = "--no mcplab check 1 2 5 24 25 --json".split(" ");
    const { stdout } = await execa("npx", check, { cwd: root, reject: false });
    expect(JSON.parse(stdout).labs.map(({ score, max }) => score / max)).toEqual([1, 0, 1, 1, 1]);
    expect(existsSync(join(root, "node_modules/@biomejs"))).toBe(false);

    // The same checks under vitest: red on a skeleton, and green on the reference.
    const vitest = (LAB_MODULE) =>
      execa("npx", ["vitest", "run", "labs/02-server"], {
        cwd: root,
        env: { LAB_MODULE },
        reject: false,
      });
    expect((await vitest(undefined)).stderr).toContain("TODO A1 is not filled in yet");
    expect((await vitest("solution")).exitCode).toBe(0);
    expect((await mcplab(["update", from], { root })).stdout).toMatch(
      /^Updated 0 files and removed 0\.$/,
    );
  },
);
