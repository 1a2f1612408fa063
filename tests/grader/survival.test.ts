import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadLabs } from "../../grader/engine/course/catalogue.ts";
import { grade } from "../../grader/engine/score/grade.ts";
import { edited, graded } from "../support/code.ts";
import { scratch } from "../support/mcplab.ts";

const NOTIFICATION = 'return { jsonrpc: "2.0", method,';
const inNotification = (code, imports = "") =>
  edited(
    "01-json-rpc",
    { file: "jsonrpc.ts", from: NOTIFICATION, to: `${code}; ${NOTIFICATION}` },
    { file: "jsonrpc.ts", from: "import {", to: `${imports} import {` },
  );
const failures = ({ checks }) => checks.filter(({ status }) => status === "fail");

test.concurrent.for([
  ["loops", "for (;;) {}", /hung .* endless loop/],
  ["exits", "process.exit(0)", /exited with status 0/],
  ["kills itself", 'process.kill(process.pid, "SIGKILL")', /ended by SIGKILL/],
  ["floods stdout", 'for (;;) console.log("x".repeat(999))', /floods its output/],
  ["eats the heap", "const a = []; for (;;) a.push(new Array(1e6).fill(0.5))", /out of memory/],
  ["throws later", 'setTimeout(() => { throw new Error("late") })', /late, and nothing caught/],
  ["rejects unheard", 'Promise.reject("loose")', /loose.*nothing caught/],
  ["writes to the channel", 'require("fs").writeSync(3, "junk\\n")', /grader's own channel/],
])("code that %s costs only the check that it touches", async ([, code, cause], { expect }) => {
  const result = await graded("01-json-rpc", inNotification(code));
  expect(failures(result)).toMatchObject([
    { id: "notification", message: expect.stringMatching(cause) },
  ]);
});

test.runIf(process.platform === "linux")("memory outside the heap is limited too", async () => {
  const hog = "const a = []; for (;;) if (a.length < 99) a.push(Buffer.alloc(1e7, 1))";
  const result = await graded("01-json-rpc", inNotification(hog));
  expect(failures(result)).toMatchObject([{ message: expect.stringMatching(/out of memory/) }]);
});

test("code that never answers is told so without a time-out", async () => {
  const from = 'if (message.method === "ping") return {};';
  const to = 'if (message.method === "ping") return new Promise(() => {});';
  const code = edited("02-server", { file: "session.ts", from, to });
  const [ping] = (await graded("02-server", code, { only: ["ping"] })).checks;
  expect(ping.message).toMatch(/an answer to ping .* nothing left to do/);
  expect(ping.hung).toBeFalsy();
});

test("code that answers after a timer is waited for", async () => {
  const from = "if (isRequest(message)) {";
  const to = `await new Promise((resolve) => setTimeout(resolve, 120).unref()); ${from}`;
  const code = edited("02-server", { file: "session.ts", from, to });
  const { checks } = await graded("02-server", code, { only: ["ping", "tool-added"] });
  expect(failures({ checks })).toEqual([]);
});

test("after three hangs in a row the rest is failed and not run", async () => {
  const to = 'for (;;) console.log("x".repeat(9999)); export function request';
  const code = edited("01-json-rpc", { file: "jsonrpc.ts", from: "export function request", to });
  const { checks, score } = await graded("01-json-rpc", code);
  expect(score).toBe(0);
  expect(checks.filter(({ hung }) => hung)).toHaveLength(3);
  for (const { message } of checks.slice(3)) expect(message).toMatch(/^Not run/);
});

test("a lab that was stopped costs the labs after it neither points nor time", async () => {
  const to = 'for (;;) console.log("x".repeat(9999)); export function request';
  const code = edited("01-json-rpc", { file: "jsonrpc.ts", from: "export function request", to });
  const [first, second] = await loadLabs(["1", "2"]);
  // Enough of them that some start only after the first has been stopped.
  const later = Array(availableParallelism() + 2).fill(second);
  let hangs = 0;
  const { labs } = await grade([first, ...later], code, { seed: 1, onHang: () => hangs++ });
  expect(labs.map(({ score }) => score)).toEqual([0, ...later.map(() => labs[1].max)]);
  // Three for each lab that started before any was stopped, and at most one for each other.
  expect(hangs).toBeLessThanOrEqual(3 * availableParallelism() + 3);
});

test.runIf(process.platform === "linux")("no process is left, even a detached one", async () => {
  const pidFile = join(scratch(), "pid");
  const leave = `fs.writeFileSync(${JSON.stringify(pidFile)}, String(spawn(process.execPath,
    ["-e", "setTimeout(() => {}, 60000)"], { detached: true, stdio: "ignore" }).pid))`;
  const imports = 'import { spawn } from "node:child_process"; import fs from "node:fs";';
  const result = await graded("01-json-rpc", inNotification(leave, imports));
  expect(failures(result)).toEqual([]);

  const stat = `/proc/${readFileSync(pidFile, "utf8")}/stat`;
  const isRunning = () => existsSync(stat) && !/\) Z /.test(readFileSync(stat, "utf8"));
  await vi.waitFor(() => expect(isRunning()).toBe(false), 20_000);
});

test("stray output is shown and costs nothing, and the environment is empty", async () => {
  const result = await graded(
    "01-json-rpc",
    inNotification("console.log(Object.keys(process.env))"),
  );
  expect(failures(result)).toEqual([]);
  const { output } = result.checks.find(({ id }) => id === "notification");
  expect(output).toMatch(/^\[/);
  expect(output).not.toMatch(/VITEST|HOME/);
});

test.each([
  ["a syntax error", "const = 1", /does not build/],
  ["an exception", "params.a.b.c", /threw TypeError/],
])("%s shows the student's file and line", async (_what, bug, says) => {
  const code = inNotification(bug);
  const lines = code.get("01-json-rpc/jsonrpc.ts").text.split("\n");
  const [first] = failures(await graded("01-json-rpc", code));
  expect(first.message).toMatch(says);
  expect(first.location).toMatch(`jsonrpc.ts:${lines.findIndex((l) => l.includes(bug)) + 1}`);
});

test("a bug that the student's own catch swallows is still located", async () => {
  const bug = { file: "tools.ts", from: "this.all().map(", to: "this.every().map(" };
  const [check] = (await graded("02-server", edited("02-server", bug), { only: ["tools-list"] }))
    .checks;
  expect(check.message).toMatch(/-32603.*caught TypeError: this.every is not a function/);
  expect(check.location).toMatch(/tools\.ts:\d+$/);
});
