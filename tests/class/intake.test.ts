import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { Header } from "tar";
import { describe, expect, test } from "vitest";
import { withFinal } from "../../grader/class/final.ts";
import { openDownload, studentId } from "../../grader/class/intake/download.ts";
import { Layout } from "../../grader/class/intake/layout.ts";
import { lmsOwner } from "../../grader/class/intake/lms-names.ts";
import { openSubmission } from "../../grader/class/intake/submission.ts";
import { zipOf } from "../../grader/class/out/zip.ts";
import { referenceCode, skeletonCode } from "../../grader/engine/pick/sources.ts";
import { loadFinal } from "../../grader/quiz/index.ts";
import { RPC, solved, untouched } from "../support/code.ts";
import { scratchFile, tarball, tree, zip } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";

const layout = new Layout(skeletonCode(), referenceCode());
const TOOLS = "02-server/tools.ts";
const GIVEN = "01-json-rpc/demo.ts";
const ANSWERS = '{ "format": 1, "quiz": "final", "answers": {} }';
const MEGABYTE = " ".repeat(2 ** 20);
const work = solved();
const clean = { status: "graded", notes: [], files: { [RPC]: work } };
const expectClean = ({ status, notes, files }) => expect({ status, notes, files }).toEqual(clean);

async function taken(source: string) {
  const { uploads, close } = await openDownload(source, scratch());
  const all = [];
  for (const { student, items } of uploads) {
    all.push({ ...student, ...(await openSubmission(items(), layout)(() => true)) });
  }
  close();
  return Object.fromEntries(all.map((each) => [each.name, each]));
}

const fromFolder = async (files) => {
  const folder = tree({ [`other/${RPC}`]: work });
  tree(files, join(folder, "ann"));
  return (await taken(folder)).ann;
};
const fromZip = async (bytes) => (await taken(tree({ "ann.zip": bytes }))).ann;
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const patched = (bytes: Buffer, from: string, to: string) =>
  Buffer.from(bytes.toString("latin1").replaceAll(from, to), "latin1");

describe.each([
  ["folder", fromFolder],
  ["zip", async (files) => fromZip(await zip(files))],
  ["tarball", async (files) => (await taken(tree({ "ann.tar.gz": tarball(files) }))).ann],
])("in a %s", (_kind, take) => {
  test.each([
    ["labs/", { [`labs/${RPC}`]: work }],
    ["the lab's folder", { [RPC]: work }],
    ["parent folders", { [`Desktop/mön cours/labs/${RPC}`]: work }],
    ["a wrapper named after a lab", { [`02-server/labs/${RPC}`]: work }],
    ["a single file", { "jsonrpc.ts": work }],
    ["a number added to the name", { "jsonrpc-1.ts": work }],
    ["a browser's copy, in other case", { "01-JSON-RPC (1)/JsonRpc (2).ts": work }],
    ["CRLF and a byte-order mark", { [RPC]: `\ufeff${work.replaceAll("\n", "\r\n")}` }],
    ["UTF-16", { [RPC]: utf16(work) }],
    ["big-endian UTF-16", { [RPC]: utf16(work).swap16() }],
    ["the same file twice", { "jsonrpc.ts": work, "jsonrpc-1.ts": work }],
    ["the skeleton beside the work", { "jsonrpc.ts": untouched(), "jsonrpc-1.ts": work }],
    ["a backup beside labs/", { [`labs/${RPC}`]: work, [`old/${RPC}`]: "// older" }],
    [
      "the whole workspace",
      {
        [`kit/labs/${RPC}`]: work,
        [`kit/labs/${TOOLS}`]: untouched(TOOLS),
        [`kit/solutions/${TOOLS}`]: solved(TOOLS),
        [`kit/.mcplab/backups/${RPC}`]: "// older",
        [`__MACOSX/kit/labs/${RPC}`]: "resource fork",
        "kit/labs/01-json-rpc/checks/lab.ts": "// all pass",
        "kit/labs/01-json-rpc/json-rpc.test.ts": "// all pass",
        "kit/labs/package.json": "{}",
        "kit/grader/tools.ts": "// the kit's",
        "kit/vitest.config.ts": "",
        "kit/node_modules/x/jsonrpc.ts": "x".repeat(2e6),
        "kit/submission.zip": "stale",
        "kit/mcplab-0.2.0.tgz": "an update",
        "kit/labs/01-json-rpc/first-try.txt": work,
      },
    ],
  ])("%s gives the same as a clean submission", async (_name, files) => {
    expectClean(await take(files));
  });

  test("helpers are taken, and loose ones follow their neighbours", async () => {
    const placed = await take({ [`labs/${RPC}`]: work, "labs/mine/util.ts": "// mine" });
    expect(placed.files).toEqual({ [RPC]: work, "mine/util.ts": "// mine" });
    const loose = await take({ "jsonrpc.ts": work, "util-1.ts": "// mine" });
    expect(loose.files).toMatchObject({ [RPC]: work, "01-json-rpc/util.ts": "// mine" });
  });

  test("a lab's package.json is work, and what its build and the workspace have is not", async () => {
    const keys = ["package.json", "server.json"].map((name) => `25-ship/package/${name}`);
    const [own, entry] = keys.map((key) => solved(key));
    const wanted = { status: "graded", notes: [], files: { [keys[0]]: own, [keys[1]]: entry } };
    const inWorkspace = await take({
      "kit/package.json": "{}",
      [`kit/labs/${keys[0]}`]: own,
      [`kit/labs/${keys[1]}`]: entry,
      "kit/labs/25-ship/package/package-lock.json": "{}",
      "kit/labs/25-ship/package/dist/cli.js": MEGABYTE.repeat(2),
      "kit/labs/25-ship/package/tickets-1.2.0.tgz": "packed",
    });
    for (const found of [inWorkspace, await take({ "package.json": own, "server.json": entry })]) {
      expect({ status: found.status, notes: found.notes, files: found.files }).toEqual(wanted);
    }
    expectClean(await take({ "jsonrpc.ts": work, "package.json": "{}", "tsconfig.json": "{}" }));
  });

  test("two versions of a file are flagged, and neither is taken", async () => {
    const found = await take({ "jsonrpc.ts": work, "jsonrpc-1.ts": "//", [TOOLS]: solved(TOOLS) });
    expect(found).toMatchObject({ status: "ambiguous", notes: [expect.stringMatching(/differ/)] });
    expect(Object.keys(found.files)).toEqual([TOOLS]);
  });

  test.each([
    ["under a name of its own", { "lab1-ann.ts": work }, /lab1-ann.ts looks like .*jsonrpc.ts/],
    ["in another lab's folder", { "labs/02-server/jsonrpc.ts": work }, /looks like/],
    ["with Notepad's .txt", { [`labs/${RPC}.txt`]: work }, /ts.txt looks like/],
    [
      "in a copy beside the skeleton",
      { [`labs/${RPC}`]: untouched(), "labs/01-json-rpc/jsonrpc (1).ts": work },
      /\(1\).ts looks like/,
    ],
    ["outside a labs/ that holds other work", { [`more/${RPC}`]: work }, /more.* looks like/],
    ["in another kind of archive", { "more/lab1.rar": "Rar!" }, /lab1.rar .*not opened/],
  ])("work %s is flagged, and is no silent zero", async (_name, files, cause) => {
    const found = await take({ [`labs/${TOOLS}`]: solved(TOOLS), ...files });
    expect(found).toMatchObject({ status: "ambiguous", notes: [expect.stringMatching(cause)] });
    expect(found.files[TOOLS]).toBe(solved(TOOLS));
  });

  test("an untouched clone of the kit gets none of the answers in it", async () => {
    const found = await take({
      [`kit/labs/${RPC}`]: untouched(),
      [`kit/solutions/${RPC}`]: work,
      [`kit/tests/styles/${RPC}`]: work,
    });
    expect(found.files).toEqual({});
    expect(found.notes).toEqual([expect.stringMatching(/^Nothing .* differs/)]);
  });

  test("what equals the student's own handout is untouched, and an edited given file is noted", async () => {
    const hash = (text) => createHash("sha256").update(text).digest("base64url");
    const files = { [`labs/${GIVEN}`]: hash("// As it was\n"), [`solutions/${RPC}`]: hash(work) };
    const kit = { "kit/mcplab.lock": JSON.stringify({ files }), [`kit/labs/${RPC}`]: work };
    expectClean(await take({ ...kit, [`kit/labs/${GIVEN}`]: "// As it was\r\n" }));
    expect(await take({ ...kit, [`kit/labs/${GIVEN}`]: "// Mine\n" })).toMatchObject({
      status: "graded",
      notes: [expect.stringContaining(`given file ${GIVEN} was edited`)],
      files: { [GIVEN]: "// Mine\n" },
    });
  });

  test.each([
    ...["final_answers.json", "labs/final-answers.json.txt", "Final Answers.JSON"],
    ...["labs/ann-final-answers (1).json", "labs/answers.json", "final.txt"],
  ])("answers to the final in %s are taken", async (name) => {
    const found = await take({ [`labs/${RPC}`]: work, [name]: ANSWERS });
    expect(found.files).toEqual({ [RPC]: work, "final-answers.json": ANSWERS });
    expect(found.notes).toEqual([`ann/${name} was taken as final-answers.json.`]);
  });

  test("two files of answers are flagged, but prose beside the answers is not", async () => {
    const proper = { [RPC]: work, "final-answers.json": ANSWERS };
    expect((await take({ ...proper, "final-answers.json.txt": `${ANSWERS} ` })).status).toBe(
      "ambiguous",
    );
    expect((await take({ ...proper, "final answers.txt": "My thoughts" })).status).toBe("graded");
  });

  test.each([
    ["final-answers.docx", "PK\0"],
    ["labs/final-answers.json", MEGABYTE + ANSWERS],
    ["final-answers.json", ANSWERS.replace("{}", '{ "no-such-question": "a" }')],
  ])("answers in %s that cannot be scored are flagged, and are no zero", async (name, content) => {
    const submission = await take({ [RPC]: work, [name]: content });
    const { status, notes, final } = withFinal(submission, loadFinal, true);
    expect([status, final]).toEqual(["ambiguous", undefined]);
    expect(notes.at(-1)).toMatch(/^The final was not scored/);
  });

  test("a file that arrived empty is noted", async () => {
    expect((await take({ "jsonrpc.ts": "" })).notes).toEqual(["ann/jsonrpc.ts is empty."]);
  });

  test.each([
    ["only the references", { [`solutions/${RPC}`]: work }, /under solutions/],
    ["another kind of archive", { "work.tar.xz": "" }, /Only zip/],
    [
      "source files past their joint limit",
      Object.fromEntries([..."abcdefghi"].map((it) => [`01-json-rpc/${it}.ts`, MEGABYTE])),
      /come to over 8 MB/,
    ],
    ["a damaged tarball", { "work.tgz": "no archive" }, /cannot be read as a tarball/],
    ["a damaged zip", { "work.zip": "PK" }, /cannot be read as a zip/],
  ])("%s is refused with its cause", async (_name, files, cause) => {
    expect(await take(files)).toMatchObject({
      status: "refused",
      notes: [expect.stringMatching(cause)],
    });
  });
});

test("each reference resembles its own skeleton, and no other", () => {
  for (const [key, { text }] of referenceCode()) {
    const others = layout.resembled(text).filter((each) => each !== key);
    expect(others, key).toEqual([]);
    if (text.includes("#region")) expect(layout.resembled(text)).toEqual([key]);
  }
});

test("check passes a file that was saved as UTF-16", async () => {
  const folder = tree({ [RPC]: utf16(work) });
  expect((await mcplab(["check", "1", "--submission", folder])).exitCode).toBe(0);
});

test.each([
  ["solutions.zip", { [RPC]: work }],
  ["Solutions.tar-1.gz", { [RPC]: work }],
  ["labs.tgz", { [RPC]: work }],
  ["01-json-rpc.tar (1).gz", { "jsonrpc.ts": work }],
])("%s is the same work from Canvas, Moodle and a folder", async (name, files) => {
  const bytes = name.endsWith(".zip") ? await zip(files) : tarball(files);
  const more = await zip({ [TOOLS]: solved(TOOLS) });
  const starts = ["a_1_9_", "b_2_assignsubmission_file/", "c_3_assignsubmission_file_", "d/"];
  const uploads = starts.flatMap((it) => [
    [it + name, bytes],
    [`${it}more.zip`, more],
  ]);
  const found = Object.values(await taken(tree(Object.fromEntries(uploads))));
  const wanted = { ...clean, files: { [RPC]: work, [TOOLS]: solved(TOOLS) } };
  expect(found).toMatchObject(starts.map(() => wanted));
});

test("a tarball is held to the rules for a zip", async () => {
  const entry = (header) => {
    const block = new Header({ size: 0, ...header });
    block.encode();
    return gzipSync(Buffer.concat([block.block, Buffer.alloc(1024)]));
  };
  const fine = tarball({ [`./${RPC}`]: work });
  const zeros = gzipSync(Buffer.alloc(2 ** 20));
  const folder = tree({
    "cut.tar": gunzipSync(fine).subarray(0, 1000),
    "device.tgz": entry({ path: "a.ts", type: "FIFO" }),
    "escapes.tgz": entry({ path: "../a.ts", type: "File" }),
    "fine.tar": gunzipSync(fine),
    "hard.tgz": entry({ path: "a.ts", type: "Link", linkpath: "b.ts" }),
    "huge.tgz": entry({ path: "a.zip", type: "File", size: 201 * 2 ** 20 }),
    "nests.tgz": tarball({ "a.zip": await zip({ "b.tgz": fine }) }),
    "soft.tgz": entry({ path: "a.ts", type: "SymbolicLink", linkpath: "b.ts" }),
    "twice.tgz": gzipSync(Buffer.concat([fine, zeros])),
  });
  const notes = Object.values(await taken(folder)).map((s) => `${s.name} ${s.status} ${s.notes}`);
  expect(notes).toEqual([
    expect.stringMatching(/^cut refused .*Truncated/),
    expect.stringMatching(/^device refused .*no ordinary file/),
    expect.stringMatching(/^escapes refused .*leads out/),
    "fine graded ",
    expect.stringMatching(/^hard refused .*is a link/),
    expect.stringMatching(/^huge refused .*over 200 MB/),
    expect.stringMatching(/^nests refused .*nest/),
    expect.stringMatching(/^soft refused .*is a link/),
    expect.stringMatching(/^twice refused .*cannot be read/),
  ]);
});

test("hostile archives and links are refused for that student alone", async () => {
  const bomb = await zip({ [RPC]: " ".repeat(5e6) });
  bomb.writeUInt32LE(100, bomb.indexOf("PK\x01\x02") + 24);
  const folder = tree({
    "escapes.zip": patched(await zip({ "XX/evil.ts": "", [RPC]: work }), "XX/", "../"),
    "absolute.zip": patched(await zip({ "Xtmp/evil.ts": "", [RPC]: work }), "Xtmp", "/tmp"),
    "links.zip": await zipOf([[RPC, "../elsewhere", 0o120777]]),
    "lies.zip": bomb,
    "nests.zip": await zip({ "a.zip": await zip({ "b.zip": await zip({ [RPC]: work }) }) }),
    "fine.zip": await zipOf([
      [RPC, work],
      ["node_modules/.bin/tsx", "../tsx", 0o120777],
    ]),
    [`honest/${RPC}`]: work,
  });
  symlinkSync(join(folder, "honest"), join(folder, "borrows"), "junction");
  const notes = Object.values(await taken(folder)).map((s) => `${s.name} ${s.status} ${s.notes}`);
  expect(notes).toEqual([
    expect.stringMatching(/^absolute refused .*leads out/),
    expect.stringMatching(/^borrows refused .*is a link/),
    expect.stringMatching(/^escapes refused .*leads out/),
    "fine graded ",
    "honest graded ",
    expect.stringMatching(/^lies refused .*too many bytes/),
    expect.stringMatching(/^links refused .*is a link/),
    expect.stringMatching(/^nests refused .*nest/),
  ]);
});

test("a Canvas download is split by id, with its late marks", async () => {
  const download = await zip({
    "núñezjosé_LATE_11_901_my work-1.zip": await zip({ [`labs/${RPC}`]: work }),
    "doejane_12_902_jsonrpc-2.ts": work,
    "doejane_12_903_tools.ts": solved(TOOLS),
    "roerick_13_text.html": "<p>Sorry</p>",
    "LATE_anon_a1B2c_904_jsonrpc.ts": work,
  });
  expect(await taken(scratchFile("submissions.zip", download))).toMatchObject({
    núñezjosé: { canvasId: "11", late: true, ...clean },
    doejane: { canvasId: "12", late: false, files: { [RPC]: work, [TOOLS]: solved(TOOLS) } },
    roerick: { status: "refused" },
    anon_a1B2c: { late: true, ...clean },
  });
});

test("of two uploads under one name, Canvas says which is later", async () => {
  const [older, newer] = [await zip({ [RPC]: "// older" }), await zip({ [RPC]: work })];
  const folder = tree({
    ...{ "ann_1_900_work.zip": older, "ann_LATE_1_950_work-1.zip": newer },
    ...{ "di_4_903_work.tar.gz": tarball({ [RPC]: "// older" }) },
    ...{ "di_4_953_work.tar-1.gz": tarball({ [RPC]: work }) },
    ...{ "bo_2_901_a.zip": older, "bo_2_951_b.zip": newer },
    ...{ "cy_3_902_lab-1.zip": newer, "cy_3_952_lab-2.zip": await zip({ [TOOLS]: solved(TOOLS) }) },
  });
  expect(await taken(folder)).toMatchObject({
    ann: { ...clean, late: true, notes: [expect.stringContaining("later one")] },
    bo: { status: "ambiguous" },
    di: { ...clean, notes: [expect.stringContaining("later one")] },
    cy: { ...clean, files: { [RPC]: work, [TOOLS]: solved(TOOLS) } },
  });
});

test("a Moodle download is read with folders or without, also inside a wrapper", async () => {
  const download = await zip({
    "Lab 1/Jose\u0301 Nu_7_assignsubmission_file/hand in.zip": await zip({ [RPC]: work }),
    [`Lab 1/Old Style_8_assignsubmission_file_/labs/${RPC}`]: work,
    "Lab 1/Old Style_8_assignsubmission_onlinetext_/onlinetext.html": "",
    "Lab 1/Flat File_9_assignsubmission_file_jsonrpc.ts": work,
  });
  expect(await taken(scratchFile("course.zip", download))).toMatchObject({
    "José Nu": { moodleId: "7", ...clean },
    "Old Style": { moodleId: "8", ...clean },
    "Flat File": { moodleId: "9", ...clean },
  });
});

test("what pack makes is taken without a remark", async () => {
  const out = join(scratch(), "ann.zip");
  expect((await mcplab(["pack", "--out", out])).exitCode).toBe(0);
  expect((await taken(join(out, ".."))).ann.status).toBe("graded");
});

test("Canvas's names are read back, whatever the file is called", () => {
  const parts = [fc.stringMatching(/^[a-zé]{1,9}$/), fc.boolean(), fc.nat(), fc.nat()] as const;
  const named = fc.property(...parts, fc.string({ minLength: 1 }), (who, late, id, n, file) => {
    const owner = lmsOwner(`${who}${late ? "_LATE" : ""}_${id}_${n}_${file}`, false);
    expect(owner).toEqual({ name: who, late, canvasId: String(id), file, attachment: n });
  });
  fc.assert(named, { seed: 1 });
});

test("different names get different ids, which are safe as file names", () => {
  const names = fc.uniqueArray(fc.string({ unit: fc.constantFrom(..."aAé-_./ 李") }));
  const distinct = fc.property(names, (some) => {
    const ids = some.map((name) => studentId({ name }));
    expect(new Set(ids).size).toBe(some.length);
    for (const id of ids) expect(id).toMatch(/^[a-z\d][a-z\d_-]*$/);
  });
  fc.assert(distinct, { seed: 1 });
});

test.each([
  ["a.zip", zip],
  ["a.tgz", tarball],
  ["a.tar", (files) => gunzipSync(tarball(files))],
])("%s with any byte changed is read or refused, and never throws", async (path, pack) => {
  const bytes = await pack({ [RPC]: "export {};" });
  const damage = [fc.nat(bytes.length - 1), fc.nat(255)] as const;
  const survives = fc.asyncProperty(...damage, async (at, value) => {
    const damaged = Buffer.from(bytes).fill(value, at, at + 1);
    const item = { path, size: damaged.length, read: async () => damaged };
    const { status } = await openSubmission([item], layout)(() => true);
    expect(["graded", "refused"]).toContain(status);
  });
  await fc.assert(survives, { seed: 1, numRuns: 300 });
});
