// How the suite's output becomes results. `.ci/run` runs the suite itself.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { DIAGNOSTIC_PREFIX } from "../../grader/engine/build/diagnostics.ts";
import { labFor } from "../../grader/workbench/conformance/coverage.ts";
import { judge } from "../../grader/workbench/conformance/judge.ts";
import { parseListing, readRecordings } from "../../grader/workbench/conformance/suite.ts";
import { runLines, summaryLines } from "../../grader/workbench/conformance/table.ts";
import { tree } from "../support/files.ts";

const check = (status, id = "a-check") => ({ id, status, errorMessage: "it \u001b[2Jbroke" });
const result = (checks, { stderr = "", ...scenario } = {}) =>
  judge(
    { name: "ping", side: "server", scored: true, ...scenario },
    "2025-11-25",
    checks && { checks, stderr },
  );

test("the listing says which side a scenario tests, and whether it is scored", () => {
  const listing = [
    "Server scenarios:",
    "  - a",
    "Client scenarios:",
    "  - auth/b",
    "  other (1):",
    "    - c [server]",
  ];
  expect(parseListing(listing.join("\r\n"))).toEqual([
    { name: "a", side: "server", scored: true },
    { name: "auth/b", side: "client", scored: true },
    { name: "c", side: "server", scored: false },
  ]);
});

test("of two recordings of a scenario, the later counts", () => {
  const recording = (hour, status) => ({
    [`auth/b-2020-12-2027-01-02T${hour}-00-00-000Z/checks.json`]: JSON.stringify([check(status)]),
  });
  const folder = tree({ ...recording("11", "FAILURE"), ...recording("10", "SUCCESS") });
  expect([...readRecordings(folder, "client")]).toEqual([
    ["auth/b-2020-12", { checks: [check("FAILURE")], stderr: "" }],
  ]);
});

test.each([
  ["pass", [check("SUCCESS"), check("SKIPPED")], {}],
  ["warn", [check("SUCCESS"), check("WARNING")], {}],
  ["fail", [check("SUCCESS"), check("WARNING"), check("FAILURE")], {}],
  ["fail", undefined, {}],
  ["fail", [check("SUCCESS", "wire-schema-valid")], {}],
  [
    "fail",
    [check("SUCCESS")],
    { stderr: `${DIAGNOSTIC_PREFIX}{"kind":"todo","message":"TODO 4"}\n` },
  ],
  ["skip", [check("SKIPPED")], { scored: false }],
])("the result is %s for %j %j", (status, checks, scenario) => {
  expect(result(checks, scenario).status).toBe(status);
});

test("the table names a failure's lab, and counts only what is required", () => {
  const results = [
    result([check("SUCCESS")]),
    result([check("FAILURE")], { name: "caching" }),
    result([check("FAILURE")], { name: "auth/dpop", scored: false }),
  ];
  expect(runLines(results, false).slice(1)).toEqual([
    "  ✗ caching  14-stateless",
    "      a-check: it \\u001b[2Jbroke",
  ]);
  expect(summaryLines(results).slice(1)).toEqual(["✗ 2025-11-25  server  core      1/2"]);
});

test("the docs page and the command send a scenario to the same lab", () => {
  const rows = [
    ...readFileSync("docs/conformance.md", "utf8").matchAll(/^\| \[(\d\d-[\w-]+)\](.*)/gm),
  ];
  const named = rows.flatMap(([, lab, cells]) =>
    [...cells.matchAll(/`(.+?)`/g)].map(([, name]) => ({ name, lab })),
  );
  expect(named.length).toBeGreaterThan(40);
  expect(named.map(({ name }) => ({ name, lab: labFor({ name }) }))).toEqual(named);
});
