import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { doctor } from "../../grader/cli/doctor.ts";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { examine } from "../../grader/workbench/doctor/examine.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { serveHttp } from "./http-server.js";
import { FAULTY_SERVER, OPTIONS, overStdio } from "./support.ts";

const run = (...args) => mcplab(["doctor", "--timeout", "30", ...args]);
const faultyServer = (...faults) => [
  "--",
  process.execPath,
  FAULTY_SERVER,
  "legacy-only",
  ...faults,
];

test("the report has the surface, then the exchange, the rule and the lab", async () => {
  const { stdout, exitCode } = await run(
    ...faultyServer("no-prompts", "prompt-error", "stdout-logging", "next-cursor-null"),
  );
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/tools +claimed and present +2: count, other/);
  expect(stdout).toMatch(/prompts +advertised and empty/);
  expect(stdout).toMatch(/✗ result-shape +error\n +→ .*tools\/list.*\n +← .*"nextCursor":null/);
  expect(stdout).toMatch(/basic\/transports#stdio\n +Lab +labs\/04-stdio\/README\.md/);
  expect(stdout).toContain("\\u001b[2JListening");
  expect(stdout).not.toContain("\u001b");
});

test("--json prints only the findings, and a warning is no failure", async () => {
  const { stdout, exitCode } = await run("--json", ...faultyServer("bad-cursor-accepted"));
  expect(JSON.parse(stdout)).toMatchObject({
    format: 1,
    findings: [{ rule: "bad-cursor-accepted", level: "warning", message: expect.any(String) }],
  });
  expect(exitCode).toBe(0);
});

test("--config starts nothing, until --start", async () => {
  const [file, trace] = ["claude_desktop_config.json", "started"].map((name) =>
    join(scratch(), name),
  );
  const script = "require('fs').writeFileSync(process.env.TRACE, String(process.env.OF_THE_SHELL))";
  const mcpServers = {
    marks: { command: process.execPath, args: ["-e", script], env: { TRACE: trace } },
    works: { command: process.execPath, args: [FAULTY_SERVER, "legacy-only"] },
  };
  writeFileSync(file, JSON.stringify({ mcpServers }));
  expect((await run("--config", file)).exitCode).toBe(0);
  expect(existsSync(trace)).toBe(false);

  const { stdout } = await mcplab(
    ["doctor", "--config", file, "--start", "--json", "--timeout", "30"],
    { env: { OF_THE_SHELL: "1" } },
  );
  expect(JSON.parse(stdout)).toMatchObject({
    surfaces: [{ server: "works" }],
    findings: [{ server: "marks", rule: "no-opening" }],
  });
  expect(readFileSync(trace, "utf8")).toBe("undefined");
});

test("a server that cannot be reached gets the reason", async () => {
  const { url, close } = await serveHttp([]);
  const reason = async (target) => (await examine(target, OPTIONS)).findings[0].message;
  expect(await reason({ url: `${url}/other`, headers: {} })).toMatch(/404.*at the path "\/mcp"/);
  close();
  expect(await reason({ url, headers: {} })).toMatch(/nothing listens/);
  expect(await reason({ command: "no-such-program x", args: [] })).toMatch(
    /no command .* separate words/,
  );
  const { findings } = await overStdio("never-starts");
  expect(findings[0].exchange).toContainEqual({
    from: "note",
    text: "stderr: Error: API_KEY is not set",
  });
});

test.each([
  [[], {}, /what to examine/],
  [["localhost:3000/mcp"], {}, /whole http/],
  [["mcp.json"], {}, /--config mcp.json/],
  [["node"], { config: "a.json" }, /only one/],
  [[], { config: "no such.json" }, /no such file/],
  [[], { config: ROOT }, /not a file/],
  [["node"], { start: true }, /with --config/],
  [["node"], { call: ["echo=hi"] }, /JSON object/],
  [["http://127.0.0.1:1/mcp"], { header: ["A: b\r\nC: d"] }, /one line/],
])("wrong use is refused: %j %j", async (words, options, message) => {
  await expect(doctor(words, { timeout: 5, ...options })).rejects.toThrow(message);
});
