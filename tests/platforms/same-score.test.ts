import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { scratchFolder, unscoredOn } from "../../grader/author.ts";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { LABS } from "../../grader/engine/course/paths.ts";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { gradeLab } from "../../grader/engine/score/grade.ts";
import { edited, graded } from "../support/code.ts";
import { read } from "../support/files.ts";

async function resultOf(run) {
  const lab = await loadLab("first-server");
  const ownLab = {
    ...lab,
    awkwardValues: false,
    waive: "all",
    checks: [{ ...lab.checks[0], run }],
  };
  return (await gradeLab(ownLab, referenceCode(), { seed: 1 })).checks[0];
}

test("no check asks for the system, but to start a program in its way", () => {
  const asking = readdirSync(LABS, { recursive: true })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => /\/checks\/.*\.ts$/.test(name))
    .filter((name) => /process\.platform|\bsep [=!]==/.test(read(LABS, name)));
  expect(asking.sort(), "Use unscoredOn for a case that only some systems can try").toEqual([
    "25-ship/checks/release/npm-package.ts",
    "26-your-server/checks/session.ts",
  ]);
});

test("a case that only some systems can try warns there, and costs nothing anywhere", async () => {
  const failOn = (system) => (t) => unscoredOn(t, [system], async () => t.fail("It is wrong."));
  const [here, elsewhere] = [
    await resultOf(failOn(process.platform)),
    await resultOf(failOn("aix")),
  ];
  expect([here.status, elsewhere.status]).toEqual(["warn", "pass"]);
  expect(here.message).toMatch(/^It is wrong\./);
  expect(here.score).toBe(elsewhere.score);
});

test("where no link can be made, one warning says that cases were left out", async () => {
  const { status, message } = await resultOf(async (t) => {
    const folder = await scratchFolder(t);
    Object.defineProperty(t, "child", {
      value: { makeLink: async () => false },
      configurable: true,
    });
    for (const name of ["a", "b"]) await folder.link(name, folder.above, "file");
    Object.defineProperty(t, "child", { value: t.sandbox.child });
  });
  expect(status).toBe("warn");
  expect(message.match(/Developer Mode/g)).toHaveLength(1);
});

test("a client that sends no signal fails lab 04's shutdown check", async () => {
  const code = edited("04-stdio", {
    file: "stdio-client.ts",
    from: "this.child.kill(signal);",
    to: "",
  });
  const { checks } = await graded("04-stdio", code, { only: ["stubborn-server"] });
  expect(checks.find(({ id }) => id === "stubborn-server").status).toBe("fail");
});

test.runIf(process.platform === "linux").each([
  [
    "18-host-defence",
    "sibling-prefix",
    "guard-paths.ts",
    "relative(await disk.realpath(root), target)",
    "relative((await disk.realpath(root)).toLowerCase(), target.toLowerCase())",
  ],
  [
    "21-tool-design",
    "unusual-names",
    "note-tools.ts",
    'fromRoot.split(sep)[0] === ".."',
    'fromRoot === ".." || fromRoot.includes(".." + sep)',
  ],
])("in %s, %s warns of a mistake that Windows cannot show", async (lab, check, file, from, to) => {
  const { checks } = await graded(lab, edited(lab, { file, from, to }), { only: [check] });
  const { status, message } = checks.find(({ id }) => id === check);
  expect([status, message]).toEqual(["warn", expect.stringMatching(/costs nothing\.$/)]);
});
