import { appendFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { create } from "tar";
import { expect, test } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { writeCode } from "../../grader/engine/pick/code.ts";
import { installKit } from "../../grader/learn/workspace/install.ts";
import { makeWorkspace } from "../../scripts/workspace.ts";
import { solvedLabs } from "../support/code.ts";
import { read } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";

test("a handout works alone, names the lab that blocks, and takes released references", async () => {
  const root = makeWorkspace(scratch(), []);
  const lab02 = async () =>
    JSON.parse((await mcplab(["check", "2", "--json"], { root })).stdout).labs[0];
  writeCode(join(root, "labs"), solvedLabs("02-server"));
  expect(await lab02()).toMatchObject({ score: 0, blockedBy: "json-rpc" });
  expect((await mcplab(["check", "2", "--solution"], { root })).stderr).toMatch(/no reference/);

  const second = scratch();
  await mcplab(["init", second, "--no-solutions", "--release", "1", "--no-install"]);
  await mcplab(["update", second, "--no-install"], { root });
  const after = await lab02();
  expect(after).toMatchObject({ score: after.max, earlierLabs: "reference" });

  await mcplab(["update", ROOT, "--no-install"], { root });
  expect(existsSync(join(root, "solutions/02-server"))).toBe(false);
  await mcplab(["reset", "2"], { root });
  expect(read(root, "labs/02-server/tools.ts")).toContain('throw new Error("TODO A4")');
});

test("update from a tarball replaces what is untouched and keeps what is edited", async () => {
  const [root, newer, tarball] = [makeWorkspace(scratch()), scratch(), join(scratch(), "kit.tgz")];
  installKit(ROOT, newer, "all");
  const [edited, untouched] = ["01-json-rpc/jsonrpc.ts", "01-json-rpc/messages.ts"];
  for (const key of [edited, untouched])
    appendFileSync(join(newer, "solutions", key), "// Newer.\n");
  for (const path of ["docs/library.md", "LICENSE"]) rmSync(join(newer, path));
  await create({ file: tarball, cwd: newer, gzip: true, prefix: "package" }, ["."]);

  writeFileSync(join(root, "labs", edited), "// Mine.\n");
  writeFileSync(
    join(root, "labs", untouched),
    read(root, "labs", untouched).replaceAll("\n", "\r\n"),
  );
  appendFileSync(join(root, "docs/library.md"), "My note.\n");
  const { stdout } = await mcplab(["update", tarball, "--no-install"], { root });

  expect(stdout).toContain(`labs/${edited}.new`);
  expect(stdout).toContain("Nothing grades or runs it.");
  expect(read(root, "labs", edited)).toBe("// Mine.\n");
  expect(read(root, "labs", `${edited}.new`)).toContain("// Newer.");
  expect(read(root, "labs", untouched)).toContain("// Newer.");
  expect(read(root, "docs/library.md")).toContain("My note.");
  expect(existsSync(join(root, "LICENSE"))).toBe(false);
  expect((await mcplab(["update", "LICENSE.nowhere"], { root })).stderr).toMatch(
    /No kit could be read/,
  );
});
