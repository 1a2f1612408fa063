import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { codeOf, overlay } from "../../grader/engine/pick/code.ts";
import { Sandbox } from "../../grader/engine/run/sandbox.ts";
import { copyKit, linkPackages } from "../../scripts/workspace.ts";
import { edited, failures, graded } from "../support/code.ts";
import { mcplab, scratch, writeCode } from "../support/mcplab.ts";

const NOTIFICATION = 'return { jsonrpc: "2.0", method,';
const inNotification = (code, imports = "") =>
  edited(
    "01-json-rpc",
    { file: "jsonrpc.ts", from: NOTIFICATION, to: `${code}; ${NOTIFICATION}` },
    { file: "jsonrpc.ts", from: "import {", to: `${imports} import {` },
  );
const REQUEST = "export function request";
const atTopLevel = (code) =>
  edited("01-json-rpc", { file: "jsonrpc.ts", from: REQUEST, to: `${code} ${REQUEST}` });
const FLOOD = 'for (;;) console.log("x".repeat(9999));';
/** Of these, just one calls `notification`. */
const only = (await loadLab("json-rpc")).checks
  .map(({ id }) => id)
  .filter((id) => id !== "awkward-building");
const isRunning = (pid) =>
  existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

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
  const result = await graded("01-json-rpc", inNotification(code), { only });
  expect(failures(result)).toMatchObject([
    { id: "notification", message: expect.stringMatching(cause) },
  ]);
});

test.runIf(process.platform === "linux")("memory outside the heap is limited too", async () => {
  const hog = "const a = []; for (;;) if (a.length < 99) a.push(Buffer.alloc(1e7, 1))";
  const result = await graded("01-json-rpc", inNotification(hog), { only });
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

test("a request that arrives while the code comes to rest is waited for", async () => {
  const from = "if (isRequest(message)) {";
  // The second request comes while a short timer still runs, and its answer takes longer than that.
  const to = `${from}
    const count = (globalThis.requests = (globalThis.requests ?? 0) + 1);
    if (count === 1) setTimeout(() => {}, 240).unref();
    if (count === 1) await new Promise((resolve) => setTimeout(resolve, 100).unref());
    if (count === 2) await new Promise((resolve) => setTimeout(resolve, 400));`;
  const code = edited("02-server", { file: "session.ts", from, to });
  expect(failures(await graded("02-server", code, { only: ["ids"] }))).toEqual([]);
});

test("after three hangs in a row the rest is failed and not run", async () => {
  const { checks, score } = await graded("01-json-rpc", atTopLevel(FLOOD));
  expect(score).toBe(0);
  expect(checks.filter(({ hung }) => hung)).toHaveLength(3);
  for (const { message } of checks.slice(3, -1)) expect(message).toMatch(/^Not run/);
  expect(checks.at(-1)).toMatchObject({ id: "awkward-values", cause: "nothing-new" });
});

test.runIf(process.platform === "linux")("a loop at import is waited for once", async () => {
  const onHang = vi.fn();
  const { checks, score } = await graded("01-json-rpc", atTopLevel("for (;;);"), { onHang });
  expect(score).toBe(0);
  expect(onHang).toHaveBeenCalledOnce();
  expect(checks.at(-3)).toMatchObject({
    message: expect.stringMatching(/never finishes loading/),
    location: expect.stringMatching(/jsonrpc\.ts:\d+$/),
    hung: undefined,
  });
});

test("a program that loops as it starts, for some arguments only, passes with the others", async () => {
  const from = "serveDocuments(";
  const to = `if (process.argv[2]?.includes("lone_plan.md")) for (;;); ${from}`;
  const result = await graded(
    "06-doc-server",
    edited("06-doc-server", { file: "main.ts", from, to }),
  );
  expect(failures(result).map(({ hung }) => hung)).toEqual([true]);
  expect(result.checks.find(({ id }) => id === "awkward-lists").status).toBe("pass");
});

test("check shows a hang before it runs the other checks", async () => {
  const code = codeOf(inNotification(FLOOD), [{ folder: "01-json-rpc" }]);
  const { all } = await mcplab(["check", "1", "--submission", writeCode(scratch(), code)], {
    all: true,
  });
  expect(all).toMatch(/^✗ A notification.*floods.*Running the other checks.*Score /s);
});

test("a lab that hangs costs the next one no points, and the time of one hang", async () => {
  const openSandbox = vi.fn(() => Sandbox.open());
  const result = await graded("02-server", atTopLevel(FLOOD), { openSandbox });
  expect(result).toMatchObject({ score: result.max, earlierLabs: "reference" });
  // Each hang needs a new sandbox, and the run on the reference needs one.
  expect(openSandbox).toHaveBeenCalledTimes(2);
});

test("one hang does not cut short a lab that works only on the student's own earlier lab", async () => {
  const own = atTopLevel("export const mine = {};");
  const flood =
    'if (this.policy.deniedTool === "hide") for (;;) console.log("x".repeat(9999), mine);';
  const server = edited(
    "02-server",
    { file: "tools.ts", from: "return { tools", to: `${flood} return { tools` },
    {
      file: "tools.ts",
      from: "export class",
      to: 'import { mine } from "../01-json-rpc/jsonrpc.ts"; export class',
    },
  );
  const result = await graded("02-server", overlay(own, codeOf(server, [{ folder: "02-server" }])));
  expect(result.earlierLabs).toBe("own");
  expect([...new Set(failures(result).map(({ hung }) => hung))]).toEqual([true]);
});

test.each([
  ["a reply", 'return JSON.parse("[".repeat(900) + "]".repeat(900))', /over 256 levels/],
  ["a source file", "[".repeat(200_000) + "]".repeat(200_000), /over 1000 levels/],
])("%s that nests too deeply fails, with the limit", async (_what, code, limit) => {
  expect(failures(await graded("json-rpc", inNotification(code)))[0].message).toMatch(limit);
});

test("so does a value that a function returns", async () => {
  const deep = 'JSON.parse("[".repeat(900) + "]".repeat(900))';
  const from = "async listTools(";
  const code = edited("03-client", {
    file: "client.ts",
    from,
    to: `listTools = async () => ${deep}; async other(`,
  });
  const messages = failures(await graded("client", code)).map(({ message }) => message);
  expect(messages.join()).toMatch(/gave a value that nests over 256 levels/);
});

test("so does a reply that is written by hand and nests 20,000 deep", async () => {
  const deep = '"[".repeat(20000) + "]".repeat(20000)';
  const reply = `console.log('{"jsonrpc":"2.0","id":1,"result":{"a":' + ${deep} + "}}");`;
  const code = edited("05-first-server", {
    file: "main.ts",
    from: "servePkb();",
    to: `${reply} servePkb();`,
  });
  expect(failures(await graded("first-server", code))[0].message).toMatch(/over 256 levels/);
});

test.runIf(process.platform === "linux")(
  "looping code ends when the grader is killed",
  async () => {
    const report = join(scratch(), "report");
    const loops = `require("fs").writeFileSync(${JSON.stringify(report)}, process.pid + " " + process.cwd()); for (;;) {}`;
    const submission = writeCode(
      scratch(),
      codeOf(inNotification(loops), [{ folder: "01-json-rpc" }]),
    );
    const check = mcplab(["check", "1", "--submission", submission, "--debug"]);
    await vi.waitFor(() => expect(readFileSync(report, "utf8")).toContain(" "), 60_000);
    const [, pid, folder] = /(\d+) (.*)/.exec(readFileSync(report, "utf8"));
    onTestFinished(() => isRunning(pid) && process.kill(Number(pid), "SIGKILL"));
    check.kill("SIGKILL");
    await vi.waitFor(
      () => expect([isRunning(pid), existsSync(folder)]).toEqual([false, false]),
      20_000,
    );
  },
);

test.runIf(process.platform === "linux")(
  "the process that fills a code cache ends with its command",
  async () => {
    const root = linkPackages(copyKit(scratch()));
    const [slowNode, pidFile] = [join(root, "slow-node"), join(root, "pid")];
    const script = `#!/bin/sh
      case "$1" in *package-loader*) echo $$ > "${pidFile}"; exec sleep 60; esac
      exec "${process.execPath}" "$@"`;
    writeFileSync(slowNode, script, { mode: 0o755 });
    writeFileSync(join(root, "preload.cjs"), `process.execPath = ${JSON.stringify(slowNode)};`);
    const env = { NODE_OPTIONS: "--require ./preload.cjs" };
    const check = mcplab(["check", "5", "--solution"], { root, env });
    await vi.waitFor(() => expect(readFileSync(pidFile, "utf8")).toContain("\n"), 120_000);
    const pid = readFileSync(pidFile, "utf8").trim();
    check.kill();
    await check;
    await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 20_000);
  },
);

test.runIf(process.platform === "linux")("no process is left, even a detached one", async () => {
  const pidFile = join(scratch(), "pid");
  const leave = `fs.writeFileSync(${JSON.stringify(pidFile)}, String(spawn(process.execPath,
    ["-e", "setTimeout(() => {}, 60000)"], { detached: true, stdio: "ignore" }).pid))`;
  const imports = 'import { spawn } from "node:child_process"; import fs from "node:fs";';
  const result = await graded("01-json-rpc", inNotification(leave, imports));
  expect(failures(result)).toEqual([]);

  await vi.waitFor(() => expect(isRunning(readFileSync(pidFile, "utf8"))).toBe(false), 20_000);
});

test("what is printed just before an exception is shown with it", async () => {
  const result = await graded(
    "01-json-rpc",
    inNotification('console.log("hi"); throw new Error()'),
  );
  expect([...new Set(failures(result).map(({ output }) => output))]).toEqual(["hi\n"]);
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
