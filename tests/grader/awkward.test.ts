import { expect, test } from "vitest";
import { everyOrder, INHERITED_NAMES, interleave, nearMisses } from "../../grader/author.ts";
import { Random } from "../../grader/engine/converse/random.ts";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { gradeLab } from "../../grader/engine/score/grade.ts";
import { edited, failures } from "../support/code.ts";

const lab = { ...(await loadLab("json-rpc")), awkwardValues: true };

async function outcomeOf(run) {
  const checks = [{ ...lab.checks[0], awkward: true, run }];
  return (await gradeLab({ ...lab, checks }, referenceCode(), { seed: 1 })).checks[0];
}

test.each([
  ["changes a name's case", "method = method.toLowerCase();", /method should be ".*-X_/],
  ["changes its argument", "if (params) params.a = 1, delete params.a;", /not extensible/],
])("code that %s loses one point, and is told what was awkward", async (_how, slip, says) => {
  const from = 'return { jsonrpc: "2.0", method,';
  const code = edited("01-json-rpc", { file: "jsonrpc.ts", from, to: `${slip} ${from}` });
  const checks = lab.checks.filter(({ awkward }) => !awkward);
  const result = await gradeLab({ ...lab, checks }, code, { seed: 1 });
  expect(failures(result)).toMatchObject([
    { id: "awkward-values", max: 1, message: expect.stringMatching(says) },
  ]);
  expect(failures(result)[0].message).toContain("works with ordinary values");
  expect(failures(result)[0].location).toMatch(/jsonrpc\.ts/);
});

test("a failing awkward case is named, and shown without the cases that passed", async () => {
  const { message, transcript } = await outcomeOf((t) =>
    t.eachAwkward(INHERITED_NAMES, async (name) => {
      t.note(name);
      t.assert(name !== "__proto__", "It is lost.");
    }),
  );
  expect(message).toMatch(
    /works in the ordinary case, but not for the name "__proto__".*It is lost/,
  );
  expect(transcript.map(({ text }) => text)).toEqual(["__proto__"]);
});

test("near misses differ from the text and from each other, and are of the same kinds for any name", () => {
  for (const name of ["maple_4821", "notes://reef_1000"]) {
    const values = nearMisses(name).map(({ value }) => value);
    expect(new Set([name, ...values]).size).toBe(10);
  }
});

test("a mistake that needs three steps in a row is found, and shown in just those", async () => {
  const { message } = await outcomeOf((t) => {
    const start = async () => {
      let past = "";
      const step = (name) => async () => {
        past += name;
        t.assert(!past.endsWith("cab"), "Wrong.");
      };
      return Object.fromEntries([..."abcd"].map((name) => [name, step(name)]));
    };
    return everyOrder(t, start, 3);
  });
  expect(message).toContain("but not for these steps: c, a, b. Wrong.");
});

test("conversations take turns", async () => {
  const order = [];
  async function* talk(...steps) {
    for (const step of steps) yield order.push(step);
  }
  await interleave(talk(1, 3, 5), talk(2, 4));
  expect(order).toEqual([1, 2, 3, 4, 5]);
});

test("an awkward text has the sign that `replace` expands", () => {
  expect(new Random(1, "label", true).text()).toContain("$&");
});
