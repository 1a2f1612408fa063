import { chmodSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { zipOf } from "../../grader/class/out/zip.ts";
import { withKit } from "../../grader/learn/workspace/fetch.ts";
import { installKit } from "../../grader/learn/workspace/install.ts";
import { mergePackageJson } from "../../grader/learn/workspace/package-json.ts";
import { readJson, scratchFile, snapshot, tree } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";

import { kit, newer, workspace } from "./small-kits.ts";

const LAYOUT = "grader/learn/workspace/layout.json";
const layout = readJson(LAYOUT);

const below = (files, start) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => path.startsWith(start)));

describe("a renumbered lab", () => {
  test("takes the work along, with helpers and imports", () => {
    const root = workspace();
    installKit(newer(), root, "all");
    expect(below(snapshot(root), "labs/")).toEqual({
      "labs/02-a/a.ts": "my a",
      "labs/02-a/a.ts.new": "a 2",
      "labs/02-a/given.ts": "given",
      "labs/02-a/notes/picture.png": "\xff\0\xfe",
      "labs/02-a/checks/lab.ts": "checks",
      // Its skeleton changed only in the number, so there is no b.ts.new.
      "labs/01-b/b.ts": `import '../02-a/a.ts';\r\n// caf\xe9, not 101-a/`,
      "labs/01-b/checks/lab.ts": "checks",
      "labs/shared.ts": `new URL("./02-a/a.ts"); join("..", "01-b");`,
    });
  });

  test("overwrites nothing in its new folder, and leaves a copy of it alone", () => {
    const mine = { "labs/02-a/a.ts": "other work", "labs/99-a/a.ts": "my copy" };
    const root = tree(mine, workspace());
    expect(installKit(newer(), root, "all").notes.join()).toContain("labs/01-a/a.ts stays");
    expect(snapshot(root)).toMatchObject({ ...mine, "labs/01-a/a.ts": "my a" });
  });

  test("keeps its released reference in a handout", () => {
    const root = workspace(["01-a"]);
    installKit(newer(), root, ["01-a"]);
    const references = Object.keys(below(snapshot(root), "solutions/"));
    expect(references).toEqual(["solutions/02-a/a.ts", "solutions/02-a/given.ts"]);
  });
});

test("a NAME.new that was edited stays too", () => {
  const root = workspace();
  const update = (text) => installKit(kit({ "solutions/01-a/a.ts": text }), root, "all");
  update("second");
  update("third");
  expect(snapshot(root)["labs/01-a/a.ts.new"]).toBe("third");
  writeFileSync(join(root, "labs/01-a/a.ts.new"), "half merged");
  update("fourth");
  expect(below(snapshot(root), "labs/01-a/a.ts")).toEqual({
    "labs/01-a/a.ts": "my a",
    "labs/01-a/a.ts.new": "half merged",
    "labs/01-a/a.ts.new2": "fourth",
  });
});

test.skipIf(process.platform === "win32")("the file that npx runs stays executable", () => {
  const root = workspace();
  chmodSync(join(root, "bin/mcplab.js"), 0o755);
  installKit(newer(), root, "all");
  expect(statSync(join(root, "bin/mcplab.js")).mode & 0o777).toBe(0o755);
});

test("a kit brings in root files and scripts that the updater has never heard of", () => {
  const root = workspace();
  const own = { ...layout, copied: [...layout.copied, "NEWS.md"], scripts: { news: "cat" } };
  installKit(kit({ [LAYOUT]: JSON.stringify(own), "NEWS.md": "News." }), root, "all");
  const files = snapshot(root);
  expect([files["NEWS.md"], JSON.parse(files["package.json"]).scripts]).toEqual([
    "News.",
    { news: "cat" },
  ]);
});

const writing = (path) => ({ [LAYOUT]: JSON.stringify({ ...layout, written: { [path]: "" } }) });
test.each([
  ["a path that leads out", writing("../a"), {}, /not the kit's/],
  ["a path into .git", writing(".git/config"), {}, /not the kit's/],
  ["a lab with no skeleton", { "labs/03-c/checks/lab.ts": "" }, {}, /skeleton of 03-c/],
  ["a file where a folder goes", { "docs/a.md": "" }, { docs: "Mine." }, /folder at docs/],
  ["a damaged lock", {}, { "mcplab.lock": "<<<<<<< HEAD" }, /mcplab.lock is damaged/],
])("with %s, nothing changes", (_what, theirs, mine, message) => {
  const root = tree(mine, workspace());
  const before = snapshot(root);
  expect(() => installKit(kit(theirs), root, "all")).toThrow(message);
  expect(snapshot(root)).toEqual(before);
});

describe("a zipped handout", () => {
  async function updateFrom(rename, extra = []) {
    const [handout, root, zip] = [scratch(), workspace([]), join(scratch(), "Handout.ZIP")];
    installKit(newer(), handout, []);
    const entries = Object.entries(snapshot(handout)).map(([path, text]) => [rename(path), text]);
    writeFileSync(zip, await zipOf([...entries.filter(([path]) => path), ...extra]));
    await withKit(zip, (from) => installKit(from, root, []));
    return snapshot(root);
  }

  const link = ["handout/node_modules/.bin/tsx", "../tsx", 0o120777];
  test.each([
    ["with no folder round it", (path) => path],
    ["from GitHub", (path) => `course-main/${path}`],
    ["from macOS", (path) => `handout/${path}`, [["__MACOSX/._a", ""], [".DS_Store", ""], link]],
    ["without its dot files", (path) => !path.startsWith(".") && path],
  ])("is taken %s", async (_shape, rename, extra) => {
    const expected = workspace([]);
    installKit(newer(), expected, []);
    expect(await updateFrom(rename, extra)).toEqual(snapshot(expected));
  });

  test("that is cut off, or not there, is named", async () => {
    const zip = scratchFile("a.zip", (await zipOf([["a", "a"]])).subarray(0, 40));
    await expect(withKit(zip, String)).rejects.toThrow(/No kit could be read from .*a\.zip/);
    rmSync(zip);
    await expect(withKit(zip, String)).rejects.toThrow(/no such file/);
  });
});

describe("an edited package.json", () => {
  const merge = (mine, base, theirs) =>
    JSON.parse(mergePackageJson(Buffer.from(JSON.stringify(mine)), base, theirs).content);

  test("gets the kit's changes, and asks for an install", () => {
    const root = workspace();
    expect(installKit(newer(), root, "all").notes.join()).toContain("Run: npm install");
    const { dependencies } = JSON.parse(snapshot(root)["package.json"]);
    expect(dependencies).toEqual({ one: "2", two: "1", mine: "1" });
    expect(installKit(newer(), root, "all")).toMatchObject({ written: 0, removed: 0, notes: [] });
  });

  test("where both changed a value, has the kit's version and the learner's script", () => {
    const of = (it) => ({ name: it, dependencies: { a: it }, scripts: { test: it } });
    const expected = { ...of("mine"), dependencies: { a: "kit" } };
    expect(merge(of("mine"), of("base"), of("kit"))).toEqual(expected);
    expect(merge(of("mine"), undefined, of("kit"))).toEqual(expected);
  });

  test("keeps its indentation and line endings", () => {
    const file = Buffer.from('\uFEFF{\r\n\t"a": 1\r\n}\r\n');
    const { content } = mergePackageJson(file, {}, { b: 2 });
    expect(String(content)).toBe('{\r\n\t"a": 1,\r\n\t"b": 2\r\n}\r\n');
  });

  test("always has the kit's packages and the learner's additions, and merges to itself", () => {
    const names = fc.constantFrom("a", "b", "c", "constructor");
    const table = fc.dictionary(names, fc.constantFrom("1", "2", "3"), { noNullPrototype: true });
    const json = fc.record({ dependencies: table, scripts: table }, { noNullPrototype: true });
    const property = fc.property(json, json, json, (mine, base, theirs) => {
      const merged = merge(mine, base, theirs);
      for (const name of Object.keys(theirs.dependencies)) {
        expect(merged.dependencies[name]).toBeTypeOf("string");
      }
      for (const field of ["dependencies", "scripts"]) {
        for (const [name, value] of Object.entries(mine[field])) {
          const isKits = [base, theirs].some((it) => Object.hasOwn(it[field], name));
          if (!isKits) expect(merged[field][name]).toBe(value);
        }
      }
      expect(merge(merged, theirs, theirs)).toEqual(merged);
    });
    fc.assert(property, { seed: 1 });
  });
});
