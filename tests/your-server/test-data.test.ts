// A lab's test-data/ is carried byte for byte. tests/slow/your-server-files.test.ts follows it to a grade.

import { join } from "node:path";
import { expect, test } from "vitest";
import { openDownload } from "../../grader/class/intake/download.ts";
import { Layout } from "../../grader/class/intake/layout.ts";
import { isWork } from "../../grader/class/intake/place.ts";
import { openSubmission } from "../../grader/class/intake/submission.ts";
import { readWork, writeCode } from "../../grader/engine/pick/code.ts";
import { codeHash } from "../../grader/engine/pick/fingerprint.ts";
import { isCopyOfReference } from "../../grader/engine/pick/likeness.ts";
import { referenceCode, skeletonCode } from "../../grader/engine/pick/sources.ts";
import { installKit } from "../../grader/learn/workspace/install.ts";
import { snapshot, tree, zip } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";
import { newer, workspace } from "../workspace/small-kits.ts";
import { LAB, serverWith, work } from "./support.ts";

/** Each has a name or a content that would get another treatment anywhere else. */
const DATA = {
  "test-data/picture.png": "\x89PNG\r\n\xff\0",
  "test-data/excel.csv": "\xef\xbb\xbfa;b\r\n",
  "test-data/empty.txt": "",
  "test-data/day-1.md": "one",
  "test-data/old.zip": "no archive",
  "test-data/package.json": '{ "from": "01-a" }',
  "test-data/final-answers.json": "{}",
  "test-data/checks/tools.test.ts": "data",
  "test-data/02-server/tools.ts": "data",
};
const OWN = {
  "your-server.ts": "mine",
  "examples.json": "[1]",
  "lib/store.ts": "mine too",
  ...DATA,
};
const CLUTTER = { "test-data/.DS_Store": "x", "test-data/Thumbs.db": "x" };
const below = (folder: string, files, change = (text) => text) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [folder + name, change(text)]));
const bytes = (text: string) => Buffer.from(text, "latin1");

test("it is read and written again unchanged, and any change of it counts", () => {
  const root = tree(below(`${LAB}/`, { ...OWN, ...CLUTTER }, bytes));
  const [code, copy] = [readWork(root), scratch()];
  writeCode(copy, code);
  expect(snapshot(join(copy, LAB))).toEqual(OWN);
  tree({ "test-data/excel.csv": bytes("\xef\xbb\xbfa;b\n") }, join(root, LAB));
  expect(codeHash(readWork(root))).not.toBe(codeHash(code));
});

test.each([`labs/${LAB}/`, `${LAB}/`, "my server/", ""])(
  "intake takes it from %j in a zip",
  async (folder) => {
    const handedIn = await zip(below(folder, { ...OWN, ...CLUTTER }, bytes));
    const { uploads } = await openDownload(tree({ "ann.zip": handedIn }), scratch());
    const layout = new Layout(skeletonCode(), referenceCode());
    const submission = await openSubmission(uploads[0].items(), layout)(() => true);
    expect(submission).toEqual({ status: "graded", notes: [], files: below(`${LAB}/`, OWN) });
  },
);

test("a helper with a name like app.config.ts is handed in, and the workspace's own is not", () => {
  expect([`${LAB}/app.config.ts`, "vitest.config.ts"].map(isWork)).toEqual([true, false]);
});

test("update leaves it as it is, also in a lab that gets another number", () => {
  const root = tree(below("labs/01-a/", DATA, bytes), workspace());
  installKit(newer(), root, "all");
  expect(snapshot(join(root, "labs/02-a"))).toMatchObject(DATA);
});

test("the skeleton has none of the reference's", () => {
  const names = (code) => [...code.keys()].filter((key) => key.includes("/test-data/"));
  expect(names(referenceCode())).not.toEqual([]);
  expect(names(skeletonCode())).toEqual([]);
});

test("a copy of the example is known under other names, in another file and with more code", () => {
  const { text } = referenceCode().get(`${LAB}/your-server.ts`);
  const renamed = text.replace(/station|rainfall|reading|millimetres|date|month|wettest/gi, "my$&");
  const more = serverWith('tool("a", {}, () => "b");');
  const isCopy = (code) => isCopyOfReference({ folder: LAB }, code);
  expect(isCopy(work({ "your-server.ts": text }, []))).toBe(true);
  expect(isCopy(work({ ...more, "other.ts": renamed }, []))).toBe(true);
  expect(isCopy(referenceCode())).toBe(false);
  expect(isCopy(skeletonCode())).toBe(false);
  const otherServer = referenceCode().get("06-doc-server/doc-server.ts").text;
  expect(isCopy(work({ "your-server.ts": otherServer }, []))).toBe(false);
});
