import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { labNames, loadLab } from "../../grader/engine/course/catalogue.ts";
import { SOLUTIONS } from "../../grader/engine/course/paths.ts";
import { skeletonCode } from "../../grader/engine/pick/sources.ts";
import { chooseJail } from "../../grader/engine/run/confine/choose.ts";
import { gradeLab } from "../../grader/engine/score/grade.ts";
import { copyKit, linkPackages } from "../../scripts/workspace.ts";
import { graded, inNotification, scores } from "../class/support.ts";
import { halfSolved, RPC, solved, untouched } from "../support/code.ts";
import { read, scratchFile, tree } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";

const works = (confinement) => chooseJail({ confinement }, []).catch(() => false);
const LAB = ["--labs", "json-rpc", "--seed", "5"];
const half = skeletonCode((label) => label < "3");

function mixedClass(): string {
  const answers = scratchFile("answers.mjs", "export const found = true;");
  const peeks = `if (!require("fs").existsSync(${JSON.stringify(answers)})) throw new Error("hidden")`;
  return tree({
    [`correct/${RPC}`]: solved(),
    [`partial/${RPC}`]: halfSolved(),
    "empty/notes.txt": "",
    [`looping/${RPC}`]: inNotification("for (;;) {}"),
    [`flooding/${RPC}`]: inNotification('for (;;) console.log("x".repeat(999))'),
    [`hoarding/${RPC}`]: inNotification("const a = []; for (;;) a.push(Buffer.alloc(1e7, 1))"),
    [`littering/${RPC}`]: inNotification('for (let n = 0; ; n++) require("fs").mkdirSync("d" + n)'),
    [`spawning/${RPC}`]: inNotification(
      'for (let n = 0; n < 60; n++) require("child_process").spawn("/bin/sleep", ["9"]); for (;;) {}',
    ),
    [`peeking/${RPC}`]: inNotification(peeks),
    [`importing/${RPC}`]: `export * from "../../solutions/${RPC}";`,
    [`boasting/${RPC}`]: `${untouched()} console.log('{"score":99}'); process.exit(0);`,
  });
}

describe.runIf(await works())("under isolation", () => {
  test("a mixed class gets the right scores: with one job or many, and after a kill", async () => {
    const folder = mixedClass();
    const lab = await loadLab("json-rpc");
    const many = await graded(folder, [...LAB, "--jobs", "4"]);
    const { max } = many.results.labs[0];
    const callers = lab.checks.filter(({ id }) =>
      ["notification", "awkward-building"].includes(id),
    );
    const theRest = callers.reduce((left, { points }) => left - points, max);
    const right = {
      correct: max,
      partial: (await gradeLab(lab, half, { seed: 5 })).score,
      ...{ empty: 0, importing: 0, boasting: 0 },
      ...{ looping: theRest, flooding: theRest, hoarding: theRest, peeking: theRest },
      ...{ littering: theRest, spawning: theRest },
    };
    expect(scores(many.results)).toEqual(right);
    const said = (name) => JSON.stringify(many.results.students.find((s) => s.name === name));
    expect(said("hoarding")).toContain("out of memory");
    expect(said("littering")).toContain("fills the disk");
    expect(said("spawning")).toContain("too many processes");

    const out = join(scratch(), "out");
    const killed = mcplab(["grade", folder, "--out", out, ...LAB, "--jobs", "1"]);
    const records = () => readdirSync(join(out, "records/labs"));
    await vi.waitFor(() => expect(records().length).toBeGreaterThan(3), 100_000);
    killed.kill("SIGKILL");
    await killed;
    expect(existsSync(join(out, "grades.csv"))).toBe(false);
    const resumed = await graded(folder, ["--labs", "json-rpc", "--jobs", "1"], out);
    expect(resumed.read("grades.csv")).toBe(many.read("grades.csv"));
    expect(Number(/(\d+) labs run/.exec(resumed.stdout)[1])).toBeLessThan(9);
  });

  test.for(["bubblewrap", "unshare"])("every reference passes in %s", async (tool, { skip }) => {
    if (!(await works(tool))) skip();
    const folder = scratch();
    cpSync(SOLUTIONS, join(folder, "reference/labs"), { recursive: true });
    const { results } = await graded(folder, ["--confinement", tool]);
    const { labs } = results.students[0];
    const failed = labs.flatMap(({ checks }) => checks).filter(({ status }) => status === "fail");
    expect(failed.map(({ id, message }) => `${id}: ${message}`)).toEqual([]);
    expect(labs).toHaveLength(labNames().length);
  });
});

/** A private check that runs this code in the worker, and passes when tried on the reference. */
function courseWith(body: string): string[] {
  const check = `{ id: "x", title: "X", category: "security", points: 1, rule: { says: "" },
    async run(t) { const fs = require("node:fs"); if (!process.send) return; ${body} } }`;
  const folder = tree({ "c.yaml": "checks:\n  1: c.ts", "c.ts": `export default [${check}];` });
  return ["--course", join(folder, "c.yaml"), ...LAB, "--disposable"];
}

test("a time-out that does not happen again costs nothing", async () => {
  const flag = JSON.stringify(join(scratch(), "has hung"));
  const hangsOnce = `if (!fs.existsSync(${flag})) { fs.writeFileSync(${flag}, ""); await new Promise(() => {}); }`;
  const { results } = await graded(tree({ [`ann/${RPC}`]: solved() }), courseWith(hangsOnce));
  expect(results.students[0].percent).toBe(100);
});

test.each([
  ["throws", 'throw new Error("a bug")'],
  ["reads a field of null", "t.nothing.name"],
  ["ends its worker", "process.exit(1)"],
])("a check that %s is the grader's fault, and nobody's zero", async (_how, body) => {
  const out = scratch();
  const folder = tree({ "ann_1_2_jsonrpc.ts": solved() });
  const { exitCode } = await mcplab(["grade", folder, "--out", out, ...courseWith(body)]);
  expect(exitCode).toBe(2);
  expect(read(out, "grades.csv")).toMatch(/ann,1,fault,,,,.*grader failed/);
  expect(read(out, "canvas.csv")).not.toContain("ann");
});

test("a change to one lab's checks regrades that lab alone", async () => {
  const root = linkPackages(copyKit(scratch()));
  const folder = tree({ [`ann/${RPC}`]: solved() });
  const args = ["grade", folder, "--out", scratch(), "--labs", "1,2", "--disposable"];
  expect((await mcplab(args, { root })).stdout).toContain("2 labs run");
  writeFileSync(join(root, "labs/02-server/checks/gate.ts"), "// Edited\n", { flag: "a" });
  expect((await mcplab(args, { root })).stdout).toContain("1 lab run");
});

test("a file over 1 MB fails only the labs that import it, as it does under check", async () => {
  const large = { "01-json-rpc/large.json": "1".repeat(9 * 2 ** 20) };
  const folder = scratch();
  tree({ ...large, [RPC]: solved() }, join(folder, "ann"));
  tree({ ...large, [RPC]: `import "./large.json";\n${solved()}` }, join(folder, "bo"));
  const { results } = await graded(folder, [...LAB, "--disposable"]);
  const notes = [expect.stringMatching(/large.json is over the limit of 1 MB/)];
  expect(results.students).toMatchObject([
    { name: "ann", status: "graded", percent: 100, notes },
    { name: "bo", status: "graded", percent: 0, notes },
  ]);
  const { stdout } = await mcplab(["check", "1", "--json", "--submission", join(folder, "bo")]);
  const problem = /01-json-rpc\/large.json cannot be used: .*1 MB\./;
  const [said] = problem.exec(JSON.parse(stdout).labs[0].checks[0].message);
  expect(results.students[1].labs[0].checks[0].message).toContain(said);
});

test("shards merge into what one run gives", async () => {
  const folder = tree({ [`ann/${RPC}`]: solved(), [`bo/${RPC}`]: halfSolved(), "cy/a": "" });
  const run = (...more) => graded(folder, [...LAB, "--disposable", ...more]);
  const [whole, first, second] = [await run(), await run("--shard=1/2"), await run("--shard=2/2")];
  const otherSeed = await run("--shard=2/2", "--seed=6");
  const out = scratch();
  const merge = (...shards) => mcplab(["merge", ...shards.map((it) => it.out), "--out", out]);
  expect((await merge(first)).stderr).toContain("missing: 2/2");
  expect((await merge(first, otherSeed)).stderr).toContain("differ in their seed");
  expect((await merge(first, first)).stderr).toContain("both shard 1");
  expect((await merge(second, first)).exitCode).toBe(0);
  expect(read(out, "results.json")).toBe(whole.read("results.json"));
});
