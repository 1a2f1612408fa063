import { existsSync, readdirSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chooseHandout } from "../../grader/cli/hand-out.ts";
import { FINAL_KEY, FINAL_QUESTIONS, ROOT } from "../../grader/engine/course/paths.ts";
import { layoutOf, workspaceFiles } from "../../grader/learn/workspace/contents.ts";
import { installKit } from "../../grader/learn/workspace/install.ts";
import { markLabLinks } from "../../grader/learn/workspace/lab-links.ts";
import { readLock } from "../../grader/learn/workspace/lock-file.ts";
import { sameSelection } from "../../grader/learn/workspace/selection.ts";
import { editionOf, loadFinal } from "../../grader/quiz/index.ts";
import { read, readJson, snapshot, tree } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";
import { ownFinal } from "../support/own-final.ts";
import { kit } from "./small-kits.ts";

describe("what init hands out", () => {
  const choose = (course, options = {}, before = undefined) => {
    const folder = tree({ "course.yaml": course, ...ownFinal("final") });
    return chooseHandout(scratch(), { course: join(folder, "course.yaml"), ...options }, before);
  };
  const numbers = ({ labs }) =>
    readdirSync("labs")
      .filter((folder) => labs.includes(folder.slice(3)))
      .map((folder) => Number.parseInt(folder, 10));

  test.each([
    ["labs: [client]", {}, [1, 2, 3]],
    // Lab 07 imports nothing of lab 06, but starts its server.
    ["labs: [18]", {}, [6, 7, 8, 18]],
    ["labs: [client]", { labs: "5" }, [5]],
    ["labs: [5]", { release: "2" }, [1, 2, 5]],
  ])("%s with %j is labs %j, and no final", async (course, options, labs) => {
    const chosen = await choose(course, options);
    expect([numbers(chosen), chosen.final]).toEqual([labs, false]);
  });

  test("the kit's final goes out when it counts, or is asked for", async () => {
    expect((await choose("labs: {1: 1}\nfinal: 1")).final).toBe(true);
    expect((await choose("labs: [1]", { final: true })).final).toBe(true);
    const withheld = await choose("labs: {1: 1}\nfinal: 1\nquestions: final", { labs: "1" });
    expect(withheld).toMatchObject({ final: false, note: expect.stringContaining("--final") });
  });

  test("the instructor's questions go out as they are asked, without their comments", async () => {
    const { final } = await choose("labs: [1]\nquestions: final");
    expect(String(final)).not.toContain("FOR-ME-ONLY");
    const [theirs, handedOut] = [ownFinal("."), { "questions.yaml": final }].map((files) =>
      loadFinal({ folder: tree(files) }),
    );
    expect(handedOut.questions).toEqual(theirs.questions);
    expect(handedOut.questions.map(editionOf)).toEqual(theirs.questions.map(editionOf));
    expect(handedOut.earlierEditions).toEqual(theirs.earlierEditions);
  });

  test("a final alone goes only into a handout that has labs", async () => {
    const course = "labs: []\nfinal: 1";
    await expect(choose(course)).rejects.toThrow(/names no lab, and a handout needs one/);
    const before = {
      references: [],
      unreleased: ["02-server"],
      files: { "labs/01-json-rpc/a": "" },
    };
    expect(await choose(course, {}, before)).toMatchObject({ labs: ["json-rpc"], final: true });
  });

  test("a private file that lies where it would be published is refused", async () => {
    const inKit = `labs: [1]\nchecks: {1: "${join(ROOT, "grader/author.ts")}"}`;
    await expect(choose(inKit)).rejects.toThrow(/author.ts is private, but what is in grader goes/);
    const handout = tree({ "course.yaml": "labs: [1]" });
    await expect(chooseHandout(handout, { course: join(handout, "course.yaml") })).rejects.toThrow(
      /course.yaml is private/,
    );
    expect((await choose(`labs: [1]\nquestions: "${join(ROOT, "course/final")}"`)).labs).toEqual([
      "json-rpc",
    ]);
  });
});

describe("an update of a handout", () => {
  const course = (files = {}) =>
    kit({
      "course/lesson.md": "[A](../labs/01-a/README.md) and [B](../labs/02-b/README.md#run)",
      [FINAL_QUESTIONS]: "stock",
      [FINAL_KEY]: "key",
      [`${FINAL_KEY}.bak`]: "key",
      "course/my-final/key.yaml": "key",
      ...files,
    });
  function handout(selection, references = [], from = course()) {
    const root = scratch();
    installKit(from, root, references, { final: false, ...selection });
    return root;
  }
  const finalIn = (root) => Object.entries(snapshot(root)).filter(([it]) => it.includes("final"));

  test("brings the next lab, and is then the same as a handout of both", () => {
    const root = handout({ labs: ["a"] });
    expect(Object.keys(snapshot(root)).filter((path) => /02-b|final/.test(path))).toEqual([]);
    expect(read(root, "course/lesson.md")).toContain(
      "[A](../labs/01-a/README.md) and [B (not out yet)](../README.md#",
    );
    installKit(handout({ labs: ["b"] }), root, []);
    const both = handout({});
    expect(readLock(root)).toEqual(readLock(both));
    expect({ ...snapshot(root), "mcplab.lock": "" }).toEqual({
      ...snapshot(both),
      "mcplab.lock": "",
    });
  });

  test.each([true, false])(
    "with fewer labs (lock file: %s) removes no lab, reference or final",
    (hasLock) => {
      const root = handout({ final: Buffer.from("own") }, ["02-b"]);
      const [before, fewer] = [snapshot(root), handout({ labs: ["a"] })];
      if (!hasLock) rmSync(join(fewer, "mcplab.lock"));
      expect(installKit(fewer, root, [])).toMatchObject({ written: 0, removed: 0 });
      expect({ ...snapshot(root), "mcplab.lock": "" }).toEqual({ ...before, "mcplab.lock": "" });
      expect(readLock(root)).toEqual(JSON.parse(before["mcplab.lock"]));
    },
  );

  test.each([
    [false, []],
    [true, [[FINAL_QUESTIONS, "newer"]]],
    [Buffer.from("own"), [[FINAL_QUESTIONS, "own"]]],
  ])("from a whole kit brings no lab and no other final (final: %s)", (final, expected) => {
    const root = scratch();
    installKit(handout({ labs: ["a"], final }), root, []);
    installKit(course({ [FINAL_QUESTIONS]: "newer" }), root, [], sameSelection(readLock(root)));
    expect([readdirSync(join(root, "labs")), finalIn(root)]).toEqual([["01-a"], expected]);
  });

  test("changes nothing if a lab that it lacks would not build on its grader", () => {
    const checks = {
      "labs/02-b/checks/lab.ts": 'import { old } from "../../../grader/rig.ts"; old();',
    };
    const withRig = (text) => course({ ...checks, "grader/rig.ts": text });
    const root = handout({}, [], withRig("export function old() {}"));
    installKit(handout({ labs: ["a"] }, [], withRig("export const old = () => 1;")), root, []);
    const before = snapshot(root);
    expect(before["grader/rig.ts"]).toContain("=> 1");
    const unfit = handout({ labs: ["a"] }, [], withRig("export function renamed() {}"));
    expect(() => installKit(unfit, root, [])).toThrow(/nothing was changed.*--labs 2$/);
    expect(snapshot(root)).toEqual(before);
  });

  test("leaves a workspace with references the packages that grade", () => {
    const dependencies = { commander: "1", luxon: "1", zod: "1" };
    const from = course({ "package.json": JSON.stringify({ bin: { mcplab: "a" }, dependencies }) });
    tree({ "grader/learn/workspace/layout.json": JSON.stringify(layoutOf(ROOT)) }, from);
    const [root, theirs] = [handout({}, "all", from), handout({}, [], from)];
    expect(readJson(theirs, "package.json").dependencies).toEqual({ commander: "1", zod: "1" });
    installKit(theirs, root, "all");
    expect(readJson(root, "package.json").dependencies).toEqual(dependencies);
  });

  test("brings the README that the instructor wrote", () => {
    const root = handout({});
    installKit(tree({ "README.md": "Due on Friday." }, handout({})), root, []);
    expect(read(root, "README.md")).toBe("Due on Friday.");
  });
});

test("marking links changes nothing else, and can be undone", () => {
  const piece = fc.constantFrom(
    "[",
    "]",
    "(",
    ")",
    "](",
    "é ",
    "\r\n",
    '"',
    "[b](../labs/02-b/#x)",
    "../labs/01-a/",
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const files = new Map([["docs/a.md", Buffer.from(pieces.join(""))]]);
      markLabLinks(files, ["02-b"]);
      markLabLinks(files, []);
      expect(String(files.get("docs/a.md"))).toBe(pieces.join(""));
    }),
    { seed: 17, numRuns: 300 },
  );
});

test("every link in a handout of one lab leads to a file, and no page of it offers a solution", () => {
  const files = workspaceFiles(ROOT, [], { labs: ["first-server"], final: false });
  markLabLinks(
    files,
    readdirSync("labs").filter((it) => it !== "05-first-server"),
  );
  const pages = [...files].filter(([path]) => /^(README|(docs|course|labs)\/.*)\.md$/.test(path));
  const dead = pages.flatMap(([path, text]) =>
    [...String(text).matchAll(/\]\((?!\w+:|#)([^)#\s]+)/g)]
      .map(([, link]) => posix.join(path, "..", link))
      .filter((target) => !files.has(target))
      .map((target) => `${path}: ${target}`),
  );
  expect(dead).toEqual([]);
  expect(String(files.get("README.md"))).toMatch(/mcplab pack.*\n## What is not out yet\n/s);
  const read = [...workspaceFiles(ROOT, [])].filter(([path]) =>
    /^(README|(course|labs)\/.*)\.md$/.test(path),
  );
  expect(
    read.filter(([, text]) => /--solution|mcplab (solution|init)/.test(text)).map(([path]) => path),
  ).toEqual([]);
  expect(String(workspaceFiles(ROOT, "all").get("README.md"))).toMatch(
    /^# My MCP labs(?!.*mcplab init)/s,
  );
});

test("a handout does without exactly those packages that only grading imports", () => {
  // What a handout refuses to run, or passes over.
  const GRADING =
    /cli\/(grade|gradescope|rubric|quiz\/export)\.ts|class\/(worker|course-file)\.ts|likeness\.ts/;
  function packagesOf(entries, isHandout) {
    const [files, packages] = [new Set(entries), new Set()];
    for (const file of files) {
      const text = read(file).replace(/^(import|export) type [^;]*;/gm, "");
      for (const [, how, name] of text.matchAll(/(from |import |import\(|\)\()"([^"]+)"/g)) {
        const path = posix.join(file, "..", name);
        if (isHandout && how === "import(" && GRADING.test(path)) continue;
        if (!name.startsWith(".")) packages.add(/^(@[^/]+\/)?[^/]+/.exec(name)[0]);
        else if (existsSync(path)) files.add(path);
      }
    }
    return new Set([...packages].filter((name) => !name.startsWith("node:")));
  }
  const labCode = ["labs", "solutions"].flatMap((top) =>
    readdirSync(top, { recursive: true })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => posix.join(top, name.replaceAll("\\", "/"))),
  );
  const entries = ["grader/cli/main.ts", "scripts/lab.ts", ...labCode];
  const forStudents = packagesOf(entries, true);
  const onlyGrading = [...packagesOf(entries, false)].filter((it) => !forStudents.has(it));
  expect(onlyGrading.sort()).toEqual(layoutOf(ROOT).gradingOnly);

  const installed = (references) =>
    Object.keys(
      JSON.parse(workspaceFiles(ROOT, references, { labs: ["json-rpc"] }).get("package.json"))
        .dependencies,
    );
  const all = Object.keys(readJson("package.json").dependencies);
  expect(installed("all")).toEqual(all);
  expect(installed([])).toEqual(all.filter((name) => !onlyGrading.includes(name)));
});
