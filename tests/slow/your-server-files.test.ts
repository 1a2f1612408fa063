// The way of a learner's files in lab 26, from a save to a grade.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { referenceOf } from "../../grader/engine/pick/sources.ts";
import { graded as gradedClass } from "../class/support.ts";
import { read, snapshot, tree } from "../support/files.ts";
import { scratch, writeCode } from "../support/mcplab.ts";
import { runIn, solvedWorkspace } from "../support/workspace.ts";
import { COVER, failures, LAB, library } from "../your-server/support.ts";

test("the work goes whole through reset, pack and a confined grade, and a copy is flagged", async () => {
  const [root, download] = [solvedWorkspace(), scratch()];
  const folder = join(writeCode(join(root, "labs"), library()), LAB);
  const before = snapshot(folder);
  await runIn(root, "reset", LAB);
  expect(read(folder, "examples.json")).toBe("[]\n");
  rmSync(join(folder, "test-data"), { recursive: true });
  await runIn(root, "reset", LAB, "--undo");
  expect(snapshot(folder)).toEqual(before);
  expect(readFileSync(join(folder, "test-data/covers/emma 1.png"), "latin1")).toBe(COVER);
  await runIn(root, "pack", "--out", join(download, "ann.zip"));

  const renamed = (text) =>
    text
      .replaceAll("station", "place")
      .replaceAll("rainfall", "snow")
      .replaceAll("reading", "value");
  writeCode(join(root, "labs"), referenceOf([{ folder: LAB }]), renamed);
  expect((await runIn(root, "check", LAB)).stdout).toMatch(/is a copy of the kit's example/);
  expect((await runIn(root, "check", LAB, "--solution")).stdout).not.toMatch(/copy/);
  await runIn(root, "pack", "--out", join(download, "bob.zip"));

  const { results, read: readOut } = await gradedClass(download, ["--labs", LAB]);
  const [ann, bob] = results.students;
  expect(failures(ann.labs[0])).toEqual({});
  expect(ann.notes).toEqual([]);
  expect(bob.notes).toEqual([expect.stringMatching(/is a copy of the kit's example/)]);
  expect(readOut("report.html")).toMatch(/is a copy of the kit/);
  expect(readOut("similarity.csv")).not.toMatch(/^"?ann/m);
});

test("watch mode sees the first file in a new folder of test data", async () => {
  const root = solvedWorkspace();
  const script = `
    import { mkdirSync, writeFileSync } from "node:fs";
    import { watchSaves } from "./grader/learn/saves.ts";
    const lab = "labs/${LAB}/";
    const stop = watchSaves({
      saved(_code, changed) {
        console.log(changed.join());
        if (changed[0].endsWith(".png")) stop();
        else writeFileSync(lab + "test-data/new/a.png", "png");
      },
    });
    mkdirSync(lab + "test-data/new", { recursive: true });
    writeFileSync(lab + "examples.json", "[1]");`;
  tree({ "watch.mjs": script }, root);
  const { stdout } = await execa("node", ["--import", "tsx", "watch.mjs"], {
    cwd: root,
    timeout: 120_000,
  });
  expect(stdout.split("\n")).toEqual([`${LAB}/examples.json`, `${LAB}/test-data/new/a.png`]);
});
