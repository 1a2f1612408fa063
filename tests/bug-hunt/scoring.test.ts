import { expect, test } from "vitest";
import { overlay } from "../../grader/engine/pick/code.ts";
import { edited, graded } from "../support/code.ts";

const LAB = "19-bug-hunt";

const PRELUDE = `
  import assert from "node:assert/strict";
  import { notification, request, responses, test } from "./probe.ts";

  // Makes many bugs show, and asserts nothing.
  async function tour(server) {
    const greeting = await server.handshake("2025-06-18");
    await server.exchange(notification("x"), request(0, "ping"), request("a", "nothing"));
    await server.call("divide", { a: 1, b: 0 });
    return greeting;
  }
  async function idZero(server) {
    const [{ id, result }] = responses(await server.exchange(request(0, "ping")));
    assert.ok(id === 0 && result);
  }
`;

/** Grades these tests in place of the reference's. */
async function hunt(source: string, options = {}) {
  const key = `${LAB}/wire-tests.ts`;
  const code = edited(LAB);
  const mine = new Map([[key, { path: code.get(key).path, text: PRELUDE + source }]]);
  const result = await graded(LAB, overlay(code, mine), options);
  const [alarm, ...bugs] = result.checks;
  const caught = bugs.filter(({ score }) => score > 0).map(({ id }) => id);
  return { ...result, caught, alarm };
}

test("tests that always fail, always pass, guess or count their runs score 0", async () => {
  const { score } = await hunt(
    `
    test("fails", async (server) => { await tour(server); assert.fail(); });
    test("passes", tour);
    for (let every = 2; every < 12; every++) {
      let runs = 0;
      test("counts", async (server) => {
        const run = ++runs;
        await tour(server);
        assert.ok(run % every !== 0);
      });
      test("guesses by name", async (server) => {
        const { serverInfo } = await tour(server);
        assert.ok(Number(serverInfo.name.slice(-4)) % (2 * every) !== 0);
      });
    }`,
    { seed: 1 },
  );
  expect(score).toBe(0);
});

test("a test that tells servers apart without exposing a bug scores 0", async () => {
  const { caught } = await hunt(`
    test("by habit", async (server) => assert.ok((await tour(server)).instructions));
    test("by claim", async (server) =>
      assert.ok((await server.handshake()).capabilities.tools.listChanged));
    let runs = 0;
    test("by position", async () => assert.ok(++runs <= 6));
  `);
  expect(caught).toEqual([]);
});

test("a false alarm, a stall, a stray exception or an exit voids that test alone", async () => {
  const { caught, alarm } = await hunt(`
    test("too strict", async (server) => assert.deepEqual((await server.ask("ping")).result, {}));
    test("stalls", () => new Promise(() => {}));
    test("forgets await", (server) => void server.ask("ping").then(() => assert.fail()));
    test("never stops asking", async (server) => { for (;;) await server.ask("ping"); });
    test("good", idZero);
  `);
  expect(caught).toEqual(["id-zero-as-missing"]);
  expect(alarm.message).toMatch(/"too strict" is void.*stalls.*forgets await.*never stops/);
  expect(alarm.location).toMatch(/wire-tests\.ts:\d+/);
  expect(alarm.transcript.at(-1).text).toContain("_meta");

  const afterExit = await hunt(`test("exits", () => process.exit()); test("good", idZero);`);
  expect(afterExit.caught).toEqual(["id-zero-as-missing"]);
});

test("a false alarm costs points, even if its test would have caught nothing", async () => {
  const good = `test("good", idZero);`;
  expect((await hunt(good)).score).toBe(3);
  expect((await hunt(`${good} test("fails", () => assert.fail());`)).score).toBe(1);
  expect((await hunt(`test("passes", tour);`)).score).toBe(0);
});

test("a seed decides everything, whichever checks are run", async () => {
  const source = `test("tour", tour); test("good", idZero);`;
  const id = "failure-without-iserror";
  const [all, again, one, other] = await Promise.all(
    [{ seed: 5 }, { seed: 5 }, { seed: 5, only: [id] }, { seed: 6 }].map((it) => hunt(source, it)),
  );
  const seen = ({ checks }) => checks.find((it) => it.id === id).transcript.filter((it) => it.role);
  expect(again.checks).toEqual(all.checks);
  expect(seen(all).length).toBeGreaterThan(0);
  expect(seen(one)).toEqual(seen(all));
  expect(seen(other)).not.toEqual(seen(all));
});

test("too many tests are refused before any runs", async () => {
  const { caught, alarm } = await hunt(`for (let i = 0; i < 61; i++) test("good", idZero);`);
  expect(caught).toEqual([]);
  expect(alarm.message).toBe("You have 61 tests, and the limit is 60.");
});
