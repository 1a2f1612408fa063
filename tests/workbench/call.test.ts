import { describe, expect, onTestFinished, test } from "vitest";
import { deferred } from "../../grader/engine/converse/deferred.ts";
import { completions } from "../../grader/workbench/call/complete.ts";
import { resultText } from "../../grader/workbench/call/describe.ts";
import { adviceOn, requestFor } from "../../grader/workbench/call/request.ts";
import { Session } from "../../grader/workbench/call/session.ts";
import { serveHttp } from "../doctor/http-server.js";
import { FAULTY_SERVER } from "../doctor/support.ts";
import { mcplab } from "../support/mcplab.ts";
import { serveSdkOverHttp } from "./sdk-server.js";

async function open(options = {}, onCancel = undefined) {
  const { url, close } = await serveSdkOverHttp(onCancel);
  onTestFinished(close);
  const session = await Session.open({ url, headers: {} }, { timeout: 60_000, ...options });
  onTestFinished(() => session.close());
  const call = async (name, words = [], signal = undefined) =>
    session.send(await requestFor(session, name, words), signal);
  return { session, call, url };
}

describe.each(["legacy", "modern"])("over HTTP, in the %s era", (era) => {
  test("a tool is called, a resource read and a prompt got", async () => {
    const { session, call } = await open({ era });
    const text = async (name, ...words) => resultText((await call(name, words)).result);
    expect(session.connection.era).toBe(era);
    expect(await text("repeat", "word=1", "times=2")).toBe('{"word":"1","times":2}');
    expect(await text("note://plan")).toBe("The plan.");
    expect(await text("/greet", "who=7")).toBe("user: Greet 7.");
    expect(session.connection.log.wireFindings(era)).toEqual([]);
  });

  test("progress is heard, and a cancellation reaches the server", async () => {
    const [cancel, cancelled, heard] = [new AbortController(), deferred(), []];
    const notified = (_method, { progress }) => heard.push(progress) && cancel.abort();
    const { call } = await open({ era, notified }, cancelled.put);
    const outcome = await call("work", ["steps=2", "pause=600000"], cancel.signal);
    expect([outcome, heard]).toEqual([{ problem: "Cancelled." }, [1]]);
    // With no session, the SDK cannot tell which call a notification means.
    if (era === "modern") await cancelled.value;
  });
});

test("a misspelt name gets a suggestion, and a refusal gets advice", async () => {
  const { session, call } = await open();
  await expect(call("ecoh")).rejects.toThrow("Did you mean echo?");
  await expect(call("greet")).rejects.toThrow("Did you mean /greet?");
  await expect(call("echo", ["mesage=hi"])).rejects.toThrow("Did you mean message?");
  const advice = async (name) => adviceOn(session, await requestFor(session, name, []));
  expect(await advice("repeat")).toBe("Not given: word= times=");
  expect(await advice("note://plans")).toBe("Did you mean note://plan?");
  expect(await advice("zzz")).toMatch(/lists these tools: echo, repeat/);
});

test("Tab offers names, and then the arguments that are not there yet", async () => {
  const { session } = await open();
  expect(await completions(session, [], "/g")).toEqual([["/greet"], "/g"]);
  expect(await completions(session, [], "repeat times=1 t")).toEqual([["tags="], "t"]);
});

test("a person's answer is typed by the form, asked for again if wrong, and sent", async () => {
  const { url } = await open();
  const { stdout, stderr } = await mcplab(["call", url, "book"], {
    input: "\ny\nmany\n2\nfish\n\n",
  });
  expect(JSON.parse(stdout)).toEqual({
    action: "accept",
    content: { seats: 2, meal: "fish", window: true },
  });
  expect(stderr).toMatch(/How will you travel\?.*seats must be a whole number/s);
  expect((await mcplab(["call", url, "book"], { input: "" })).stdout).toBe('{"action":"cancel"}');
});

test("a tool error exits with 1, and --json prints the result alone", async () => {
  const { url } = await open();
  const { stdout, exitCode } = await mcplab(["call", url, "fail", "--json", "--wire"]);
  expect(JSON.parse(stdout)).toMatchObject({ isError: true, content: [{ text: "No luck." }] });
  expect(exitCode).toBe(1);
});

test.each([[["--wire"]], [["--json"]]])(
  "with %j no token and no control character is printed",
  async (flags) => {
    const { url } = await open();
    const words = [
      "echo",
      "message=s3cr3t-t0ken \u001b[2J\u009b\nend",
      "--header",
      "Authorization: Bearer s3cr3t-t0ken",
    ];
    const { all, stdout } = await mcplab(["call", url, ...words, ...flags], { all: true });
    expect(stdout).toContain("[hidden] \\u001b[2J\\u009b");
    expect(all).not.toMatch(/s3cr3t|[^\P{Cc}\n]/u);
  },
);

test("--wire has each message's time and direction, and the rule that it breaks", async () => {
  const command = `"${FAULTY_SERVER}" legacy-only next-cursor-null`;
  const { stdout, stderr } = await mcplab(["call", command, "--wire"]);
  expect(stdout).toMatch(
    /^faulty 1.0.0 +speaks 2025-11-25\n\nTools\n {2}count \[n=integer\]\n +Counts\.\n {2}other/,
  );
  expect(stderr).toMatch(/\d ms → .*"tools\/list"/);
  expect(stderr).toMatch(/\d ms ← .*"nextCursor":null.*\n +✗ result-shape/);
});

test("raw lines are sent as they are, and the next call still gets its answer", async () => {
  const heard = [];
  const target = { command: process.execPath, args: [FAULTY_SERVER, "legacy-only"] };
  const session = await Session.open(target, {
    timeout: 60_000,
    entry: (it) => heard.push(it.text),
  });
  onTestFinished(() => session.close());
  await session.sendRaw('{"jsonrpc":"2.0", "id":"a", "method":"ping"}');
  expect(heard.slice(-2)).toEqual([
    expect.stringContaining(', "id":"a"'),
    expect.stringContaining('"id":"a"'),
  ]);
  await session.sendRaw('{"jsonrpc":"2.0","method":"notifications/unknown"}');
  expect((await session.list("tools")).definitions).toHaveLength(2);
});

test("a server that cannot be used gets the reason", async () => {
  const crashed = await mcplab(["call", `"${FAULTY_SERVER}" never-starts`, "count"]);
  expect([crashed.exitCode, crashed.stderr]).toEqual([
    1,
    expect.stringMatching(/API_KEY is not set.*exited with/s),
  ]);
  const { url, close } = await serveHttp(["legacy-only"]);
  onTestFinished(close);
  await expect(
    Session.open({ url, headers: {} }, { era: "modern", timeout: 60_000 }),
  ).rejects.toThrow("server/discover got");
});
