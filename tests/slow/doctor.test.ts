// The cases in which doctor has to wait, and the real servers.

import { once } from "node:events";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { examine } from "../../grader/workbench/doctor/examine.ts";
import { renderResult } from "../../grader/workbench/doctor/report.ts";
import { runCommand } from "../../grader/workbench/lab-command.ts";
import { serveHttp } from "../doctor/http-server.js";
import { CALLS, ON_HTTP, ON_STDIO, WHEN_CALLED } from "../doctor/mistakes.ts";
import {
  brokenRules,
  expectSameInAnyOrder,
  OPTIONS,
  overHttp,
  overStdio,
} from "../doctor/support.ts";
import { scratch } from "../support/mcplab.ts";
import { publishedServer } from "../support/servers.ts";

const errorsOf = ({ findings }) => findings.filter(({ level }) => level === "error");

test.concurrent.each(
  Object.entries({
    "slow-start": "",
    "legacy-only slow-start": "",
    "slow-read": "",
    "legacy-only no-buffer": "framing",
    "legacy-only slow-read reply-after-cancel": "reply-after-cancel?",
    "modern-only slow-read reply-after-cancel": "reply-after-cancel",
    "legacy-only no-exit-on-eof": "no-exit-on-eof?",
    "legacy-only id-zero-as-missing": "id-zero-as-missing",
    "legacy-only string-id-rejected": "string-id-rejected",
    "legacy-only null-id-as-notification": "null-id-as-notification?",
    "legacy-only list-changed-never-sent": "list-changed-never-sent?",
    "modern-only list-changed-never-sent": "list-changed-never-sent?",
    "legacy-only unknown-method-ignored": "probe-mishandled? unanswered",
    "legacy-only unknown-method-ignored no-ping": "ping probe-mishandled? unanswered",
    "content-length-framing": "content-length-framing",
    "stdout-not-flushed": "stdout-not-flushed",
    "no-newline": "stdout-not-flushed",
    hangs: "no-opening",
    "legacy-only hangs-later": "unanswered",
  }),
)("stdio: [%s] gives [%s]", async (faults, rules) => {
  expect(brokenRules(await overStdio(faults, { timeout: 5000 }))).toBe(rules);
});

test.concurrent("a tool whose child takes stdin gets the likely causes, and the lab on stdio", async () => {
  const options = { timeout: 3000, calls: CALLS };
  const { findings } = await overStdio("legacy-only child-inherits-stdin", options);
  expect(findings[0]).toMatchObject({ rule: "tool-hangs", lab: "stdio" });
  expect(findings[0].message).toContain("inherited stdin");
});

test.concurrent.each([
  ["hangs", "no-opening"],
  ["streams stream-left-open", "stream-left-open?"],
])("HTTP: [%s] gives [%s]", async (faults, rules) => {
  expect(brokenRules(await overHttp(faults, { timeout: 3000 }))).toBe(rules);
});

test.each(Object.keys(ON_STDIO))("stdio: [%s] gives the same in any order", (faults) =>
  expectSameInAnyOrder((options) => overStdio(faults, options), [4]),
);

test.each(Object.keys({ ...ON_HTTP, ...WHEN_CALLED }))(
  "HTTP: [%s] gives the same in any order",
  (faults) =>
    expectSameInAnyOrder((options) => overHttp(faults, { ...options, calls: CALLS }), [4, 5]),
);

test.each([
  ["stdio", 1],
  ["first-server", 2],
  ["doc-server", 2],
  ["migrate", 2],
  ["capstone", 2],
])("the reference of %s has no error", async (id, eras) => {
  const result = await examine(runCommand(await loadLab(id), { solution: true }), OPTIONS);
  expect(errorsOf(result)).toEqual([]);
  if (result.sdkDefaults.length > 0) expect(result.findings).toEqual([]);
  expect(result.sdkDefaults.length > 0).toBe(!["stdio", "capstone"].includes(id));
  expect(result.surfaces).toHaveLength(eras);
});

test("the reference capstone has no error over HTTP", async () => {
  const { command, args } = runCommand(await loadLab("capstone"), { solution: true, http: 0 });
  const server = execa(command, args, { reject: false });
  onTestFinished(() => void server.kill());
  const [url] = /http:\S+/.exec(String(await once(server.stderr, "data")));
  const result = await examine({ url, headers: {} }, OPTIONS);
  expect(errorsOf(result)).toEqual([]);
  expect(result.surfaces).toHaveLength(2);
});

test.each(["everything", "memory", "filesystem"])(
  "server-%s has no finding but its SDK's",
  async (name) => {
    const folder = scratch();
    const args = name === "filesystem" ? [folder] : [];
    const env = { MEMORY_FILE_PATH: join(folder, "memory.jsonl") };
    const result = await examine({ ...publishedServer(name, ...args), env }, OPTIONS);
    expect(result.findings).toEqual([]);
    expect(result.sdkDefaults[0].sdk).toBe("the TypeScript SDK 1.x");
    expect(result.surfaces[0].lists.tools.standing).toBe("backed");
  },
);

test.each([
  ["resources", "uri", `data:${"a".repeat(8e6)}`],
  ["resourceTemplates", "uriTemplate", `note://{a${",a".repeat(4e6)}}`],
])("in %s, a valid %s of 8 MB passes", async (key, field, value) => {
  const { url, close } = await serveHttp(["legacy-only"], (reply) => {
    if (!reply.result?.[key]) return reply;
    return { ...reply, result: { [key]: [{ name: "long", [field]: value }] } };
  });
  const result = await examine({ url, headers: {} }, OPTIONS).finally(close);
  expect(errorsOf(result)).toEqual([]);
  expect(result.surfaces[0].lists[key].names).toEqual(["long"]);
});

/** Every place in a value, as its holder and its key. */
function places(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]);
}

test("whatever stands in any field of a response, doctor ends with a report", async () => {
  const methods = [
    "initialize",
    "server/discover",
    "tools/list",
    "tools/call",
    "resources/list",
    "resources/templates/list",
    "resources/read",
    "prompts/list",
    "prompts/get",
    "completion/complete",
  ];
  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(null, [null], "\n", {}, [[]], true, 1, { toString: 1 }, [{ toString: 1 }]),
  );
  const property = fc.asyncProperty(
    fc.constantFrom(...methods),
    fc.nat(),
    values,
    async (method, at, value) => {
      const { url, close } = await serveHttp([], (reply, answered) => {
        if (answered !== method) return reply;
        const copy = JSON.parse(JSON.stringify(reply));
        const all = places(copy);
        const [holder, key] = all[at % all.length];
        holder[key] = value;
        return copy;
      });
      const calls = [{ name: "count", arguments: {} }];
      const result = await examine({ url, headers: {} }, { ...OPTIONS, calls }).finally(close);
      expect(renderResult(result)).toMatch(/\d+ errors?, \d+ warnings?/);
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 150, endOnFailure: true });
});
