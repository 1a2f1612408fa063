import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { withStatus } from "../support/code.ts";
import { read } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { checkBareServer } from "./support.ts";

describe("check --command", () => {
  test.each(["refuse", "crash"])(
    "a server that meets server/discover with %s loses that era only",
    async (onUnknown) => {
      const lab = await checkBareServer(onUnknown);
      expect(withStatus(lab, "fail")).toEqual(["modern-era"]);
      expect(withStatus(lab, "skip")).toEqual([
        "falls-back",
        "entry-paths",
        "entry-starts",
        "awkward-paths",
      ]);
      expect(lab.max - lab.score).toBe(2);
    },
  );

  test("the server gets the user's environment", async () => {
    const lab = await checkBareServer("refuse", { SERVER_NAME: "other" });
    expect(withStatus(lab, "fail")).toEqual(["modern-era", "identity"]);
  });

  test("checks share a server, which sees one handshake and no id twice", async () => {
    const RECEIVED_LOG = join(scratch(), "log");
    await checkBareServer("refuse", { RECEIVED_LOG });
    const received = read(RECEIVED_LOG)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const shared = received.filter(({ pid }) => pid === received.at(-1).pid);
    const methods = shared.map(({ method }) => method);
    expect(methods.slice(0, 3)).toEqual(["initialize", "notifications/initialized", "tools/list"]);
    expect(methods.slice(2).filter((method) => !method.startsWith("tools/"))).toEqual([]);
    expect(methods.at(-1)).toBe("tools/call");
    expect(new Set(shared.map(({ id }) => id)).size).toBe(shared.length);
  });

  test("a check that fails only on a used server costs nothing", async () => {
    const lab = await checkBareServer("refuse", { MOST_CALLS: "4" });
    // That check alone makes more calls.
    expect(withStatus(lab, "fail")).toEqual(["modern-era", "awkward-messages"]);
  });

  test("a command that cannot start scores 0, and the report names it", async () => {
    const { exitCode, stdout } = await mcplab(["check", "5", "--command", "no-such-program x"]);
    expect(exitCode).toBe(1);
    expect(stdout).toContain("no-such-program");
    expect(stdout).toContain("Score 0/");
  });

  test.each([
    [["server", "--command", "x"], /first-server, doc-server.* or your-server/],
    [["5", "6", "--command", "x"], /one lab/],
    [["5", "--command", " "], /is empty/],
    [["5", "--command", "x", "--solution"], /cannot be used with/],
  ])("%j is wrong use", async (args, says) => {
    const { exitCode, stderr } = await mcplab(["check", ...args]);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(says)]);
  });
});

describe("config", () => {
  test("its entry starts the server from another folder, with no PATH", async () => {
    const { stdout } = await mcplab(["config", "first-server", "--solution"]);
    const launch = { ...JSON.parse(stdout).mcpServers.pkb, cwd: scratch(), env: { PATH: "" } };
    const client = new Client({ name: "host", version: "1" });
    onTestFinished(() => client.close());
    await client.connect(new StdioClientTransport(launch));
    const { content } = await client.callTool({ name: "echo", arguments: { message: "hi" } });
    expect(content).toEqual([{ type: "text", text: "hi" }]);
  });

  test.each([
    ["claude-desktop", "mcpServers", "claude_desktop_config.json"],
    ["claude-code", "mcpServers", " .mcp.json"],
    ["vscode", "servers", ".vscode/mcp.json"],
    ["cursor", "mcpServers", ".cursor/mcp.json"],
  ])("%s gets its own key and file", async (host, key, file) => {
    const { stdout, stderr } = await mcplab(["config", "6", "--host", host]);
    const main = expect.stringContaining(join("labs", "06-doc-server", "main.ts"));
    expect(JSON.parse(stdout)).toMatchObject({
      [key]: { docs: { command: process.execPath, args: expect.arrayContaining([main]) } },
    });
    expect(stderr).toContain(file);
  });

  test("for lab 09 it starts the help desk, and not the mapper that `run` starts", async () => {
    const { stdout } = await mcplab(["config", "surface"]);
    expect(JSON.parse(stdout).mcpServers.helpdesk.args.at(-1)).toMatch(/serve-helpdesk\.ts$/);
  });

  test.each(["config", "inspect"])("%s names the labs that are servers", async (command) => {
    const { exitCode, stderr } = await mcplab([command, "json-rpc"]);
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringMatching(/not a stdio server.*doc-server/),
    ]);
  });
});
