import { chmodSync, copyFileSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { openArchive } from "../../grader/engine/pick/zip.ts";
import { inNotification } from "../class/support.ts";
import { tree } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";

const CHECKS = `import { brief } from "mcplab";
import { build } from "mcplab/labs/01-json-rpc/checks/calls.ts";
export default [{ id: "x", title: "Mine", category: "security", points: 3, rule: brief("So."),
  async run(t) { t.match(await build(t, "request", 1, "a"), { id: 1 }, "The request"); } }];`;

// The service runs it as root, in a container that has no user namespaces.
test.runIf(process.platform === "linux" && process.getuid() === 0)(
  "the zip, unpacked as the service does it, grades a submission as another user",
  async () => {
    const own = tree({ "c.yaml": "points: 60\nlabs: [1]\nchecks:\n  1: c.ts", "c.ts": CHECKS });
    const out = join(own, "autograder.zip");
    await mcplab(["export", "gradescope", "--course", join(own, "c.yaml"), "--out", out]);

    const home = scratch();
    chmodSync(home, 0o755);
    const { items, close } = await openArchive(out, 10_000);
    for (const { path, read } of items) tree({ [path]: await read() }, join(home, "source"));
    close();
    symlinkSync(join(ROOT, "node_modules"), join(home, "source/kit/node_modules"));
    await execa("bash", [join(home, "source/setup.sh")]);
    copyFileSync(join(home, "source/run_autograder"), join(home, "run_autograder"));

    const secrets = ["source/kit/solutions", "source/kit/labs", "source/checks", "results"];
    const tells = `throw new Error("<b>" + (process.getuid() > 0) + ${JSON.stringify(secrets)}.filter((it) => {
      try { return require("fs").readdirSync(${JSON.stringify(home)} + "/" + it); } catch {} }) + "</b>")`;
    const metadata = JSON.stringify({ id: 7, created_at: "2027-01-02T10:00:00Z" });
    tree(
      { "submission/jsonrpc.ts": inNotification(tells), "submission_metadata.json": metadata },
      home,
    );

    const autograde = async () => {
      await execa("bash", [join(home, "run_autograder"), "--confinement", "user"]);
      return JSON.parse(readFileSync(join(home, "results/results.json"), "utf8"));
    };
    const results = await autograde();
    const sum = (field) => results.tests.reduce((all, each) => all + each[field], 0);
    // Two checks call `notification`.
    const told = {
      score: 0,
      output: expect.stringContaining("<b>true</b>"),
      visibility: "visible",
    };
    expect(results.tests.filter(({ status }) => status === "failed")).toMatchObject([told, told]);
    expect(sum("max_score")).toBeCloseTo(60, 0);
    expect(results.score).toBeCloseTo(sum("score"), 0);
    expect(results).toMatchObject({ output_format: "text", test_output_format: "text" });
    expect(results.tests.find(({ name }) => name.endsWith("Mine")).visibility).toBe(
      "after_published",
    );
    expect(await autograde()).toEqual(results);
  },
);
