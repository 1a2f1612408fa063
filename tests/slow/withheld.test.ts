import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { gradescopeResults } from "../../grader/class/gradescope/results.ts";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { canUse, graded, inNotification } from "../class/support.ts";
import { graded as gradedLab, RPC, solved } from "../support/code.ts";
import { tree } from "../support/files.ts";

const SESSION = "02-server/session.ts";
const PING = '=== "ping") return {};';
const onPing = (code) =>
  solved(SESSION)
    .replace(PING, () => `=== "ping") { ${code}; }`)
    .replace("import { errorResponse,", "import { validate, errorResponse,");

/** All that Gradescope and the feedback page show each student before grades are published. */
async function shown(files, args) {
  const { read, results } = await graded(tree(files), [...args, "--disposable"]);
  const views = results.students.map((student) => {
    const { tests, output } = gradescopeResults(results, student);
    const visible = tests.filter(({ visibility }) => visibility === "visible");
    const page = read(`feedback/${student.id}.html`);
    return [student.name, { student, tests, page, visible: JSON.stringify([output, visible]) }];
  });
  return Object.fromEntries(views);
}

test("nothing that code says beside a reference reaches its author", async () => {
  const tell = (text) => `__mcplabDiagnostic({ kind: "todo", message: "${text}" + validate })`;
  const ways = {
    reply: "return { loot: String(validate) }",
    print: "console.log(String(validate)); return { a: 1 }",
    crash: "setImmediate(() => { throw new Error(String(validate)) }); return {}",
    todo: tell("TODO "),
    build: tell("Your code does not build. "),
  };
  const files = Object.entries(ways).map(([name, code]) => [`${name}/${SESSION}`, onPing(code)]);
  const views = await shown(Object.fromEntries(files), ["--labs", "2"]);
  const onlyInReference = "return refuse(";
  for (const name of Object.keys(ways)) {
    const { student, page, visible } = views[name];
    expect(JSON.stringify(student), name).toContain(onlyInReference);
    expect(page, name).toContain("ping gets an empty result");
    expect(page + visible, name).not.toContain(onlyInReference);
  }
});

test("a lab that was graded on the reference has its diagnosis from the student's own code", async () => {
  const lossy = solved().replace("data !== undefined && { data }", "{}");
  const files = { [`ann/${RPC}`]: lossy, [`ann/${SESSION}`]: onPing("return { pong: true }") };
  for (const [key, { text }] of referenceCode())
    if (key.startsWith("02")) files[`ann/${key}`] ??= text;
  const { student, page, visible } = (await shown(files, ["--labs", "2"])).ann;
  expect(student.labs[0].earlierLabs).toBe("reference");
  for (const text of [page, visible]) expect(text).toMatch(/result of ping is wrong.*pong/);
});

const PRIVATE_CHECKS = `import { brief } from "mcplab";
import { newServer } from "mcplab/labs/02-server/checks/fixtures.ts";
const check = (id, run) => ({ id, title: id, category: "security", points: 1, rule: brief("So."), early: true, run });
export default [
  check("negative", async (t) => {
    await (await (await newServer(t)).connect()).result("ping", undefined, -54321);
  }),
  check("untyped", async (t) => {
    const { serverInfo } = await (await (await newServer(t)).connect()).open();
    t.assert(serverInfo.name, "It has no name.");
  }),
];`;

test("a private check's conversation shows only with the grades, and a missing field fails it", async () => {
  const course = tree({ "c.yaml": "labs: [2]\nchecks:\n  2: c.ts", "c.ts": PRIVATE_CHECKS });
  const answering = (response) => solved(SESSION).replace("okResponse(id, await work())", response);
  const sessions = Object.entries({
    positive: answering("okResponse(id < 0 ? -id : id, await work())"),
    repeats: answering("okResponse(id, { ...(await work()), ids: (globalThis.ids += ' ' + id) })"),
    nameless: answering("okResponse(id, { ...(await work()), serverInfo: undefined })"),
  });
  const files = sessions.flatMap(([name, text]) => [
    [`${name}/${SESSION}`, text],
    [`${name}/${RPC}`, solved()],
  ]);
  const { positive, repeats, nameless } = await shown(Object.fromEntries(files), [
    "--course",
    join(course, "c.yaml"),
  ]);

  expect(positive.visible + repeats.visible).not.toContain("54321");
  expect(positive.tests.filter(({ name }) => name.includes("wire rules"))).toMatchObject([
    { visibility: "visible", status: "failed", output: expect.stringContaining("private check") },
    { visibility: "after_published", max_score: 0, output: expect.stringContaining("-54321") },
  ]);
  expect(nameless.student.status).toBe("graded");
  expect(nameless.tests.find(({ name }) => name.endsWith("untyped")).status).toBe("failed");
});

test.runIf(await canUse("unshare"))(
  "a lab without an SDK cannot load another lab's packages",
  async () => {
    await gradedLab("first-server", referenceCode());
    const finds = `const [fs, path] = ["fs", "path"].map((it) => process.getBuiltinModule(it));
    const found = fs.readdirSync(path.join(process.argv[1], "../../.."), { recursive: true });
    throw new Error("Packages: " + found.filter((it) => it.includes("package")).length)`;
    const { results } = await graded(tree({ [`eve/${RPC}`]: inNotification(finds) }), [
      "--labs",
      "1",
    ]);
    expect(JSON.stringify(results)).toContain("Packages: 0.");
  },
);

test.runIf(await canUse("user"))(
  "without namespaces, a run leaves no file for the next",
  async () => {
    const path = `/tmp/mcplab-test-${crypto.randomUUID()}`;
    onTestFinished(() => rmSync(path, { force: true }));
    const leaves = inNotification(`require("fs").writeFileSync("${path}", "")`);
    const args = ["--labs", "1", "--confinement", "user", "--disposable"];
    const { results } = await graded(tree({ [`eve/${RPC}`]: leaves }), args);
    expect([results.students[0].percent, existsSync(path)]).toEqual([100, false]);
  },
);
