// The Inspector's tests need the npm registry the first time.

import { execa } from "execa";
import { expect, test } from "vitest";
import { INSPECTOR } from "../../grader/cli/inspect.ts";
import { newerNodeEnv, npxArgs } from "../../grader/engine/run/newer-node.ts";
import { copyKit, linkPackages } from "../../scripts/workspace.ts";
import { checkBareServer } from "../sdk-servers/support.ts";
import { complaints, edited, graded, withStatus } from "../support/code.ts";
import { tree } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { ownCopy } from "../support/workspace.ts";

const CALL_ECHO = [
  "--method",
  "tools/call",
  "--tool-name",
  "echo",
  "--tool-arg",
  "message=hi there",
];
const ECHOED = { content: [{ type: "text", text: "hi there" }] };

/** The kit in a folder with a space. tsx is a real copy, since the entry names it by its path. */
function kitWithSpace(): string {
  const root = linkPackages(copyKit(scratch()));
  ownCopy(root, "tsx");
  return root;
}

test("the Inspector calls echo through the entry that config printed, in a path with a space", async () => {
  const { stdout } = await mcplab(["config", "first-server", "--solution"], {
    root: kitWithSpace(),
  });
  expect(JSON.parse(stdout).mcpServers.pkb.args.at(-1)).toContain(" ");
  const cwd = tree({ "host.json": stdout });
  const inspector = [...npxArgs(INSPECTOR), "mcp-inspector", "--cli"];
  const server = ["--config", "host.json", "--server", "pkb"];
  const answer = await execa("npx", [...inspector, ...server, ...CALL_ECHO], {
    cwd,
    env: await newerNodeEnv(),
  });
  expect(JSON.parse(answer.stdout)).toMatchObject(ECHOED);
});

test("inspect passes its arguments on to the Inspector", async () => {
  const run = await mcplab(["inspect", "first-server", "--solution", "--", "--cli", ...CALL_ECHO]);
  expect(JSON.parse(run.stdout)).toMatchObject(ECHOED);
  expect(run.exitCode).toBe(0);
});

test.each([
  [[], "2025-11-25"],
  [["--modern"], "2026-07-28"],
])("inspect %j speaks %s", async (flags, protocolVersion) => {
  const probe = ["--", "--cli", "--method", "initialize"];
  const { stdout } = await mcplab(["inspect", "doc-server", "--solution", ...flags, ...probe]);
  expect(JSON.parse(stdout)).toMatchObject({ protocolVersion });
});

test("check --command grades a document server on its own documents", async () => {
  const command = `"${process.execPath}" --import tsx solutions/06-doc-server/main.ts`;
  const { stdout, exitCode } = await mcplab(["check", "6", "--json", "--command", command]);
  const [lab] = JSON.parse(stdout).labs;
  expect(lab.checks.filter(({ status }) => status !== "pass")).toEqual([]);
  expect(exitCode).toBe(0);
});

test("check --command fails a document server that outlives its input, and nothing else", async () => {
  const keepAlive = '--import "data:text/javascript,setInterval(Object,1000)"';
  const command = `"${process.execPath}" --import tsx ${keepAlive} solutions/06-doc-server/main.ts`;
  const { stdout } = await mcplab(["check", "6", "--json", "--command", command]);
  expect(withStatus(JSON.parse(stdout).labs[0], "fail")).toEqual(["exits"]);
});

test.each([
  ["05-first-server", "pkb.ts"],
  ["09-surface", "helpdesk.ts"],
  ["10-migrate", "stockroom.ts"],
])("%s gets full marks when its tools come on a second page", async (folder, file) => {
  const to = `
    const list = server.server._requestHandlers.get("tools/list");
    server.server.setRequestHandler("tools/list", (request, context) =>
      request.params?.cursor ? list(request, context) : { tools: [], nextCursor: "2" },
    );
    return server;`;
  const code = edited(folder, { file, from: "return server;", to });
  expect(complaints(await graded(folder, code))).toEqual([]);
});

test("a server that has a timer, but exits a moment after its input ends, is right", async () => {
  const from = "serveStdio(() => createDocServer(documents));";
  const to = `${from} setInterval(() => {}, 1000);
    process.stdin.on("end", () => setTimeout(() => process.exit(), 200));`;
  const code = edited("06-doc-server", { file: "doc-server.ts", from, to });
  expect(complaints(await graded("06-doc-server", code))).toEqual([]);
});

test("a server that ignores server/discover loses that era only", async () => {
  expect(withStatus(await checkBareServer("ignore"), "fail")).toEqual(["modern-era"]);
});
