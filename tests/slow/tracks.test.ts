import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { byTrack } from "../../grader/learn/tracks.ts";
import { startWeb } from "../../scripts/web.ts";
import { readJson } from "../support/files.ts";
import { runIn, solvedWorkspace } from "../support/workspace.ts";

test("an instructor's own lab shows, and `list` follows each edit of the tracks", async () => {
  const root = solvedWorkspace();
  for (const top of ["labs", "solutions"]) {
    cpSync(join(root, top, "01-json-rpc"), join(root, top, "90-ours"), { recursive: true });
  }
  const syllabus = readJson(root, "course/syllabus.json");
  const listWith = (tracks) => {
    writeFileSync(join(root, "course/syllabus.json"), JSON.stringify({ ...syllabus, tracks }));
    return runIn(root, "list");
  };

  const { stdout } = await listWith(syllabus.tracks);
  expect(stdout).toMatch(/\n\nThe protocol by hand\n01-json-rpc .*\n02-server /);
  expect(stdout).toMatch(/\n\nOther labs\n90-ours .*\n\n0 of /);

  const web = await startWeb(root);
  onTestFinished(web.stop);
  const [menu, page] = (await (await fetch(`${web.url}/labs`)).text()).split("<main");
  expect(page).toMatch(/<h2>The protocol by hand<.*row-stdio.*<h2>Other labs<.*row-ours/s);
  expect(menu).toMatch(/Beyond this path.*Other labs.*step-ours/s);

  const week = { title: "Week 1", labs: ["server", "json-rpc"] };
  expect((await listWith([week])).stdout).toMatch(/\nWeek 1\n01-.*\n02-.*\n\nOther labs\n03-/);
  expect((await listWith([week, week])).stderr).toMatch(
    /syllabus\.json:1:\d+: .*in a track already/,
  );
  const misspelt = { ...week, labs: ["sever"] };
  expect((await listWith([misspelt])).stderr).toContain('No lab has the id "sever".');
  // As in a syllabus that was edited before there were tracks.
  expect((await listWith(undefined)).stdout).toMatch(/\n\nLabs\n01-json-rpc /);
});

test("tracks come in the order of their first labs", () => {
  const tracks = [
    { title: "Wire", labs: ["a", "b"] },
    { title: "SDK", labs: ["c"] },
    { title: "Not here", labs: ["d"] },
  ];
  const [a, b, c] = ["a", "b", "c"].map((id) => ({ id }));
  expect(byTrack([b, c, a], tracks)).toEqual([
    ["Wire", [b, a]],
    ["SDK", [c]],
  ]);
});
