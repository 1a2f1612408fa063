import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { freshRecording, Recorder } from "../../grader/workbench/tap/recorder.ts";
import { readRecording } from "../../grader/workbench/tap/recording.ts";
import { tree } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";

const isPosix = process.platform !== "win32";
const tap = (log, script, options = {}) =>
  mcplab(["tap", "--log", log, "--", process.execPath, "-e", script], {
    stripFinalNewline: false,
    ...options,
  });
const textsIn = (log) =>
  readRecording(log).map(({ moments }) => moments.map((it) => `${it.from} ${it.text}`));

function warnings() {
  const spy = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.flat();
}

test("every byte and the exit status pass, and only the owner can read the recording", async () => {
  const log = join(scratch(), "new folder", "log.jsonl");
  const input = Buffer.concat([
    Buffer.from("one\r\n"),
    Buffer.alloc(300_000, Buffer.from([0, 255, 200])),
  ]);
  const script =
    "console.error(process.env.A_TOKEN); process.exitCode = 7; process.stdin.pipe(process.stdout)";
  const run = await tap(log, script, {
    input,
    encoding: "buffer",
    env: { A_TOKEN: "s3cr3t-t0ken" },
  });
  expect([run.exitCode, input.equals(run.stdout), String(Buffer.from(run.stderr))]).toEqual([
    7,
    true,
    "s3cr3t-t0ken\n",
  ]);
  expect(textsIn(log)[0]).toEqual(
    expect.arrayContaining([
      "client one",
      "server one",
      "stderr [hidden]",
      "note The server exits with status 7.",
    ]),
  );
  if (isPosix) expect(statSync(log).mode & 0o777).toBe(0o600);
});

test.runIf(isPosix)("a signal reaches the server, and the one that ends it ends tap", async () => {
  const script = `process.on("SIGINT", () => process.kill(process.pid, "SIGHUP")); console.log(); setInterval(() => {}, 1e6)`;
  const running = tap(join(scratch(), "log"), script);
  await once(running.stdout, "data");
  running.kill("SIGINT");
  expect((await running).signal).toBe("SIGHUP");
});

test("the conversation goes on where nothing can be recorded", async () => {
  const log = join(tree({ file: "" }), "file", "log");
  const run = await tap(log, "process.stdin.pipe(process.stdout)", { input: "hi\n" });
  expect(run).toMatchObject({
    exitCode: 0,
    stdout: "hi\n",
    stderr: expect.stringContaining("not recording"),
  });
});

test.runIf(isPosix)("a server that is not there is named", async () => {
  const run = await mcplab(["tap", "--", "no-such-program"]);
  expect([run.exitCode, run.stderr]).toEqual([
    127,
    expect.stringContaining('no command "no-such-program"'),
  ]);
});

test.runIf(isPosix)(
  "a file that is no recording is left as it is, and so is one behind a link",
  () => {
    const [said, folder] = [warnings(), tree({ "server.js": "work", empty: "" })];
    chmodSync(join(folder, "server.js"), 0o644);
    symlinkSync(join(folder, "empty"), join(folder, "link"));
    for (const name of ["server.js", "link"])
      new Recorder(join(folder, name), String, "x").add("client", "a");
    expect(["server.js", "empty"].map((it) => readFileSync(join(folder, it), "utf8"))).toEqual([
      "work",
      "",
    ]);
    expect([statSync(join(folder, "server.js")).mode & 0o777, said().length]).toEqual([0o644, 2]);
  },
);

test("a recording stops at its limit, and the next start has room again", () => {
  const [said, log] = [warnings(), join(scratch(), "log")];
  const recorder = new Recorder(log, String, "x");
  for (let count = 0; count < 20; count++) recorder.add("stderr", "x".repeat(2 ** 20));
  expect(statSync(log).size).toBeLessThanOrEqual(16 * 2 ** 20);
  expect(textsIn(log)[0].at(-1)).toContain("limit of 16 MB");
  expect(said()).toHaveLength(1);
  for (const text of ["a", "b"]) new Recorder(log, String, "x").add("client", text);
  expect([textsIn(log), existsSync(`${log}.old`)]).toEqual([[["client a"], ["client b"]], true]);
});

test("only old recordings make room for a new one", () => {
  const old = Array.from({ length: 25 }, (_, at) => [`a-20260101T000000-${at}.jsonl`, ""]);
  const folder = tree({ ...Object.fromEntries(old), "mine.jsonl": "" });
  new Recorder(freshRecording(folder, "a"), String, "x");
  expect(readdirSync(folder)).toHaveLength(21);
  expect(readdirSync(folder)).toContain("mine.jsonl");
});

test("any lines are read back as they were recorded, and judged without a crash", () => {
  const folder = scratch();
  let count = 0;
  const line = fc.tuple(
    fc.constantFrom("client", "server"),
    fc.oneof(fc.json(), fc.string({ unit: "binary" })),
  );
  const holds = (lines) => {
    const log = join(folder, String(count++));
    const recorder = new Recorder(log, String, "x");
    for (const [from, text] of lines) recorder.add(from, text);
    expect(textsIn(log)).toEqual([lines.map((it) => it.join(" "))]);
  };
  fc.assert(fc.property(fc.array(line), holds), { seed: 15, numRuns: 50 });
});

test("trace marks what either side got wrong, and shows text as text", async () => {
  const log = join(scratch(), "log");
  const recorder = new Recorder(log, String, "node server.js");
  recorder.add(
    "client",
    '{"jsonrpc":"2.0","id":1,"method":"ping","params":{"access_token":"s3cr3t"}}',
  );
  recorder.add("server", "\u001b[2JListening");
  recorder.add("server", '{"jsonrpc":"2.0","id":1,"result":{}}');
  recorder.add("client", '{"jsonrpc":"2.0","id":1,"method":"ping"}');
  const { stdout, exitCode } = await mcplab(["trace", log]);
  expect(stdout).toMatch(
    /✗ │◀── \\u001b\[2JListening.*not-a-message.*✗ │── ping #1 · \d+ ms.*id-reuse.*2 broken rules/s,
  );
  expect(stdout).not.toContain("s3cr3t");
  expect(exitCode).toBe(1);
  expect((await mcplab(["trace", "package.json"])).stderr).toContain("is not a recording");
});
