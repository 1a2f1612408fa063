import { expect, test } from "vitest";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { codeOf, overlay } from "../../grader/engine/pick/code.ts";
import { referenceCode, skeletonCode } from "../../grader/engine/pick/sources.ts";
import { gradeLab } from "../../grader/engine/score/grade.ts";
import { rubric } from "../../grader/engine/score/points.ts";
import { edited, graded, partlyFilled } from "../support/code.ts";

const withoutLab01 = (code) => overlay(code, codeOf(skeletonCode(), [{ folder: "01-json-rpc" }]));
const noisy = { file: "policy.ts", from: "import {", to: 'console.log("hello"); import {' };

test("an unfinished earlier lab costs nothing, and what the code prints is still shown", async () => {
  const result = await graded("02-server", withoutLab01(edited("02-server", noisy)));
  expect(result).toMatchObject({ score: result.max, earlierLabs: "reference" });
  expect(result.checks[0].output).toBe("hello\n");
});

test("the student's own earlier labs count when they do as well", async () => {
  const restyled = edited("01-json-rpc", { file: "jsonrpc.ts", from: "Not valid JSON", to: "Eh?" });
  const code = overlay(
    restyled,
    codeOf(
      partlyFilled("02-server", (l) => l < "B"),
      [{ folder: "02-server" }],
    ),
  );
  const result = await graded("02-server", code);
  expect(result.earlierLabs).toBe("own");
  expect(result.todos[0].label).toBe("B1");
});

test("a student who skipped a lab is pointed at this lab's first TODO", async () => {
  const { checks } = await graded("02-server", skeletonCode());
  expect(checks[0]).toMatchObject({ todo: "A1", location: expect.stringMatching(/session\.ts/) });
});

test("a violation of a wire rule in every message is charged once", async () => {
  const from = "return okResponse(id, await work());";
  const code = edited("02-server", {
    file: "session.ts",
    from,
    to: "return { id, result: await work() };",
  });
  const { checks } = await graded("02-server", code);
  expect(checks.filter(({ status }) => status !== "pass")).toMatchObject([
    { id: "wire-rules", category: "wire-fidelity", message: expect.stringMatching(/jsonrpc/) },
  ]);
});

test("a seed repeats a run exactly, and another seed changes its values", async () => {
  const [first, again, other] = await Promise.all(
    [7, 7, 8].map(async (seed) => (await graded("01-json-rpc", referenceCode(), { seed })).checks),
  );
  expect(again).toEqual(first);
  expect(other[0].transcript).not.toEqual(first[0].transcript);
});

test.each([
  ["throws", () => Promise.reject(new Error("a typo"))],
  ["reads a field of null", async (t) => t.nothing.name],
  ["calls what is no function", async (t) => t.random.nmae()],
])("a check that %s is a fault, not a zero", async (_how, run) => {
  const lab = await loadLab("json-rpc");
  const checks = [{ ...lab.checks[0], run }];
  await expect(gradeLab({ ...lab, checks }, referenceCode(), { seed: 1 })).rejects.toThrow(/broke/);
});

test("a warning costs nothing, and a skipped check counts nowhere", async () => {
  const lab = await loadLab("json-rpc");
  const checks = [
    { ...lab.checks[0], points: 2, run: async (t) => t.warn("Hm.") },
    { ...lab.checks[1], points: 5, run: async (t) => t.skip("Not here.") },
  ];
  const result = await gradeLab({ ...lab, awkwardValues: false, checks }, referenceCode(), {
    seed: 1,
  });
  expect(result).toMatchObject({
    score: 2,
    max: 2,
    checks: [{ status: "warn" }, { status: "skip" }],
  });
});

test("labs 02 and 03 cover the four core categories", async () => {
  const items = [await loadLab("server"), await loadLab("client")].flatMap(rubric);
  expect(items.length).toBeGreaterThanOrEqual(40);
  for (const name of ["lifecycle", "permission-gating", "error-codes", "list-changed"]) {
    expect(items.filter(({ category }) => category === name).length).toBeGreaterThanOrEqual(5);
  }
});

test("a bug in a finished earlier lab costs nothing, although few checks meet it", async () => {
  const lossy = { file: "jsonrpc.ts", from: "data !== undefined && { data }", to: "{}" };
  const result = await graded("02-server", edited("01-json-rpc", lossy));
  expect(result).toMatchObject({ score: result.max, earlierLabs: "reference" });
});

test("so does one that only the wire rules see", async () => {
  const bare = { file: "jsonrpc.ts", from: '{ jsonrpc: "2.0", id, result }', to: "{ id, result }" };
  const result = await graded("02-server", edited("01-json-rpc", bare));
  expect(result).toMatchObject({ score: result.max, earlierLabs: "reference" });
});
