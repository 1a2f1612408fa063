// A file past a limit costs only the lab that imports it.

import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundleLab } from "../../grader/engine/build/bundle.ts";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { MAX_FILES, readCode } from "../../grader/engine/pick/code.ts";
import { codeHash } from "../../grader/engine/pick/fingerprint.ts";
import { referenceOf, submissionCode } from "../../grader/engine/pick/sources.ts";
import { RPC, solved } from "../support/code.ts";
import { tree } from "../support/files.ts";
import { mcplab, scratch, writeCode } from "../support/mcplab.ts";

const lab = await loadLab("1");
const LARGE = JSON.stringify("x".repeat(2 ** 20));
const DEEP = `${"a/".repeat(8)}deep.json`;
const many = (folder) =>
  Object.fromEntries(Array.from({ length: MAX_FILES }, (_, n) => [`${folder}/a${n}.json`, "1"]));

const submission = (files) => tree(files, writeCode(scratch(), referenceOf([lab])));

/** Root may read anything. */
function asOrdinaryUser(read) {
  const user = process.geteuid();
  if (user === 0) process.seteuid(65534);
  try {
    return read();
  } finally {
    process.seteuid(user);
  }
}

const problemOf = async (code) => (await bundleLab(lab, code)).problem;
const importing = (name) => ({ [RPC]: `import "./${name}";\n${solved()}` });

test("files past a limit that nothing imports cost nothing, in this lab or another", async () => {
  const folder = submission({
    "01-json-rpc/large.json": LARGE,
    [`01-json-rpc/${DEEP}`]: "1",
    "06-doc-server/large.json": LARGE,
    ...many("01-json-rpc"),
  });
  const { stdout, exitCode } = await mcplab(["check", "1", "--submission", folder, "--json"]);
  const { score, max } = JSON.parse(stdout);
  expect([exitCode, score]).toEqual([0, max]);
});

test.each([
  ["large.json", { "01-json-rpc/large.json": LARGE }, "over the limit of 1 MB"],
  [DEEP, { [`01-json-rpc/${DEEP}`]: "1" }, "over the limit of 8 folders"],
  ["z/z.json", { "01-json-rpc/z/z.json": "1", ...many("01-json-rpc") }, "limit of 2000 source"],
])("an import of %s names the file and the limit", async (name, files, limit) => {
  const problem = await problemOf(submissionCode(submission({ ...files, ...importing(name) })));
  expect(problem).toContain(`01-json-rpc/${name} cannot be used`);
  expect(problem).toContain(limit);
});

test("one lab's files do not count against another's, or against shared helpers", async () => {
  const files = { ...many("00-data"), "shared/z.json": "1", ...importing("../shared/z.json") };
  expect(await problemOf(submissionCode(submission(files)))).toBeUndefined();
});

test("a lab's own file past the limit is named, and is not taken for the skeleton", async () => {
  const code = submissionCode(submission({ [RPC]: `${solved()}//${LARGE}` }));
  expect(await problemOf(code)).toMatch(/jsonrpc.ts cannot be used: .* 1 MB/);
  expect(codeHash(code)).not.toBe(codeHash(submissionCode(submission({ [RPC]: "" }))));
});

test.skipIf(process.platform === "win32").each([RPC, "01-json-rpc"])(
  "%s without read permission is named",
  async (key) => {
    const folder = submission({});
    chmodSync(folder, 0o755);
    chmodSync(join(folder, key), 0);
    const code = asOrdinaryUser(() => submissionCode(folder));
    chmodSync(join(folder, key), 0o755);
    expect(await problemOf(code)).toMatch(/01-json-rpc\/.* cannot be used: .*permission denied/);
  },
);

test("a folder that must be read whole is refused", () => {
  expect(() => readCode(submission({ "large.json": LARGE }))).toThrow(/large.json .* 1 MB/);
});
