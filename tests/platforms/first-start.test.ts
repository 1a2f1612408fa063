import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { copyKit } from "../../scripts/workspace.ts";
import { read, tree } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { fakePrograms } from "./support.ts";

const INSTALL = `echo "added some packages"; ln -s "${ROOT}"node_modules/* node_modules/`;

test("the first start installs, a failed install is taken up again, and stdout stays clean", async () => {
  const root = copyKit(scratch());
  const { PATH, calls } = fakePrograms({ npm: `[ -e offline ] && exit 1; ${INSTALL}` });
  const check = () => mcplab(["check", "1", "--solution", "--json"], { root, env: { PATH } });

  tree({ offline: "" }, root);
  const failed = await check();
  expect(failed.stderr).toMatch(/mcplab: npm could not install the packages/);
  expect(failed.exitCode).toBe(2);

  rmSync(join(root, "offline"));
  expect(JSON.parse((await check()).stdout).labs[0].id).toBe("json-rpc");
  expect((await check()).stderr).toBe("");
  expect(calls()).toEqual(Array(2).fill(expect.stringMatching(/^npm install --no-save/)));
});

test("a kit that is some project's dependency installs nothing", async () => {
  const root = join(scratch(), "node_modules/mcplab");
  mkdirSync(root, { recursive: true });
  const { PATH, calls } = fakePrograms({ npm: "" });
  const env = { PATH, NODE_PATH: undefined };
  expect((await mcplab(["list"], { root: copyKit(root), env })).stderr).toMatch(/not installed/);
  expect(calls()).toEqual([]);
});

test("`test` runs npm test, and passes its status on", async () => {
  const { PATH, calls } = fakePrograms({ npm: "exit 1" });
  expect((await mcplab(["test"], { env: { PATH } })).exitCode).toBe(1);
  expect(calls()).toEqual(["npm test"]);
});

const commandsOf = (page) => /```sh\n(.*?)\n```/s.exec(read(ROOT, page))[1].split("\n");

// Windows PowerShell 5.1 refuses npm and &&. cmd.exe and zsh take a comment for arguments.
test.each([
  "README.md",
  ...["handout", "workspace"].map((it) => `grader/learn/workspace/readme/${it}.md`),
])("the first commands of %s can be typed in any shell", (page) => {
  for (const line of commandsOf(page)) expect(line).toMatch(/^node mcplab [a-z]+$/);
});

test("CI runs the README's test command", () => {
  expect(read(ROOT, ".ci/run").split("\n")).toContain(commandsOf("README.md")[1]);
});
