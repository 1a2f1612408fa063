import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SOLUTIONS } from "../../grader/engine/course/paths.ts";
import { codeOf } from "../../grader/engine/pick/code.ts";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { edited } from "../support/code.ts";
import { tree } from "../support/files.ts";
import { mcplab, scratch, writeCode } from "../support/mcplab.ts";

const FIRST_TWO = [{ folder: "01-json-rpc" }, { folder: "02-server" }];
const submission = (code, transform?) => writeCode(scratch(), codeOf(code, FIRST_TWO), transform);

test("--json prints the documented result and nothing else", async () => {
  const { stdout, exitCode } = await mcplab([
    "check",
    "labs/02-server/",
    "1",
    "--solution",
    "--seed",
    "5",
    "--json",
  ]);
  const result = JSON.parse(stdout);
  expect(exitCode).toBe(0);
  expect(result).toMatchObject({ format: 1, seed: 5, score: result.max });
  expect(result.labs.map(({ id }) => id)).toEqual(["json-rpc", "server"]);
  expect(result.labs[1].categories.lifecycle.max).toBeGreaterThan(0);
  expect(result.labs[1].checks[1]).toMatchObject({ id: "ping", status: "pass", score: 2, max: 2 });
});

test("a failure shows the exchange, the cause, the rule and the next step", async () => {
  const to =
    'return "method" in message ? errorResponse(undefined, -32601, "Unknown method") : undefined;';
  const code = edited("02-server", { file: "session.ts", from: "return undefined;", to });
  const { stdout, exitCode } = await mcplab(["check", "server", "--submission", submission(code)]);
  expect(exitCode).toBe(1);
  expect(
    stdout
      .split("\n\n")[1]
      .replace(/(?<=\S) {5,}/g, "    ")
      .replace(/(?<=Look {3}).*(?=02-)/, ""),
  ).toMatchInlineSnapshot(`
    "✗ A notification gets no reply    lifecycle · 2 points
        (→ is from the grader's client, ← from your server)
        → {"jsonrpc":"2.0","method":"notifications/initialized"}
        ← {"jsonrpc":"2.0","error":{"code":-32601,"message":"Unknown method"}}
      Your server answered a message that has no id. It must send nothing back.
      Look   02-server/session.ts:45, handle (TODO A1)
      Rule   The receiver of a notification must not respond.
             https://modelcontextprotocol.io/specification/2025-11-25/basic/index#notifications
      Next   node mcplab hint server"
  `);
});

test("CRLF and a byte order mark change nothing, and missing files count as untouched", async () => {
  const own = new Map([["01-json-rpc/jsonrpc.ts", referenceCode().get("01-json-rpc/jsonrpc.ts")]]);
  const folder = submission(own, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  const { labs } = JSON.parse(
    (await mcplab(["check", "1", "2", "--submission", folder, "--json"])).stdout,
  );
  expect(labs.map(({ score }) => score)).toEqual([labs[0].max, 0]);
});

test.skipIf(process.platform === "win32")("a link to the reference is not followed", async () => {
  const folder = tree({ "01-json-rpc/notes.ts": "" });
  symlinkSync(join(SOLUTIONS, "01-json-rpc/jsonrpc.ts"), join(folder, "01-json-rpc/jsonrpc.ts"));
  const { stdout } = await mcplab(["check", "1", "--submission", folder, "--json"]);
  expect(JSON.parse(stdout).score).toBe(0);
});

test("what student code prints cannot steer the terminal", async () => {
  const to = 'console.log("\\x1b[2Jgone\\x07"); import {';
  const code = edited("01-json-rpc", { file: "jsonrpc.ts", from: "import {", to });
  const { stdout } = await mcplab(["check", "1", "--submission", submission(code)]);
  expect(stdout).toContain("\\u001b[2Jgone\\u0007");
});

test.each([
  [["check", "nonsense"], /no lab "nonsense".*01-json-rpc/],
  [["check", "--seed", "-1"], /whole number/],
  [["check", "--submission", "nowhere"], /nowhere is not a folder/],
  [["check", "--submission", "docs"], /no source file in a lab's folder/],
  [["check", "--solution", "--submission", "labs"], /cannot be used with/],
  [["run", "client", "--http", "3000"], /serves no HTTP/],
  [["frobnicate"], /unknown command/],
])("wrong use exits with 2 and names the cause: %s", async (args, cause) => {
  expect(await mcplab(args)).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringMatching(cause),
  });
});

test("the client's demo shows a handshake, both denials and a list_changed", async () => {
  const { stdout, exitCode } = await mcplab(["run", "client", "--solution"]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /initialized.*Saved.*rejected: -32602.*list_changed.*tell_time.*rejected: -32600/s,
  );
});
