// The cases in which doctor has to wait, and the real servers.

import { once } from "node:events";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { runCommand } from "../../grader/cli/run.ts";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { examine } from "../../grader/workbench/doctor/examine.ts";
import { renderDiagnosis } from "../../grader/workbench/doctor/report.ts";
import { serveHttp } from "../doctor/http-patient.js";
import { overHttp, overStdio, verdict } from "../doctor/support.ts";
import { scratch } from "../support/mcplab.ts";

const PATIENCE = { timeout: 30_000, calls: [] };
const errorsOf = ({ findings }) => findings.filter(({ level }) => level === "error");

test.concurrent.each(
  Object.entries({
    "slow-start": "",
    "legacy-only slow-start": "",
    "slow-read": "",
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
  expect(verdict(await overStdio(faults, { timeout: 5000 }))).toBe(rules);
});

test.concurrent.each([
  ["hangs", "no-opening"],
  ["streams stream-left-open", "stream-left-open?"],
])("HTTP: [%s] gives [%s]", async (faults, rules) => {
  expect(verdict(await overHttp(faults, { timeout: 3000 }))).toBe(rules);
});

test.each([
  ["stdio", 1],
  ["first-server", 2],
  ["doc-server", 2],
  ["migrate", 2],
  ["capstone", 2],
])("the reference of %s has no error", async (id, eras) => {
  const diagnosis = await examine(runCommand(await loadLab(id), { solution: true }), PATIENCE);
  expect(errorsOf(diagnosis)).toEqual([]);
  expect(diagnosis.surfaces).toHaveLength(eras);
});

test("the reference capstone has no error over HTTP", async () => {
  const { command, args } = runCommand(await loadLab("capstone"), { solution: true, http: 0 });
  const server = execa(command, args, { reject: false });
  onTestFinished(() => void server.kill());
  const [url] = /http:\S+/.exec(String(await once(server.stderr, "data")));
  const diagnosis = await examine({ url, headers: {} }, PATIENCE);
  expect(errorsOf(diagnosis)).toEqual([]);
  expect(diagnosis.surfaces).toHaveLength(2);
});

test.each(["everything", "memory", "filesystem"])("server-%s has no error", async (name) => {
  const folder = scratch();
  const main = join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  const args = name === "filesystem" ? [main, folder] : [main];
  const env = { MEMORY_FILE_PATH: join(folder, "memory.jsonl") };
  const diagnosis = await examine({ command: process.execPath, args, env }, PATIENCE);
  expect(errorsOf(diagnosis)).toEqual([]);
  expect(diagnosis.surfaces[0].lists.tools.standing).toBe("backed");
});

/** Every place in a value, as its holder and its key. */
function places(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]);
}

test("whatever stands in any field of a result, doctor ends with a report", async () => {
  const methods = [
    "initialize",
    "server/discover",
    "tools/list",
    "tools/call",
    "resources/list",
    "resources/templates/list",
    "prompts/list",
    "completion/complete",
  ];
  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(null, [null], "\n", {}, [[]], true, 1),
  );
  const property = fc.asyncProperty(
    fc.constantFrom(...methods),
    fc.nat(),
    values,
    async (method, at, value) => {
      const { url, close } = await serveHttp([], (reply, answered) => {
        if (answered !== method) return reply;
        const result = JSON.parse(JSON.stringify(reply.result));
        const all = places(result);
        const [holder, key] = all[at % all.length];
        holder[key] = value;
        return { ...reply, result };
      });
      const calls = [{ name: "count", arguments: {} }];
      const diagnosis = await examine({ url, headers: {} }, { ...PATIENCE, calls }).finally(close);
      expect(renderDiagnosis(diagnosis)).toMatch(/\d+ errors?, \d+ warnings?/);
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 150, endOnFailure: true });
});
