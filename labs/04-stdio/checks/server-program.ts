// The server that the checks start: the student's `serveStdio`, with tools that are slow or print on purpose.

import importedConsole from "node:console";
import type { ToolResult } from "../../02-server/protocol.ts";
import { Server } from "../../02-server/server.ts";
import { Session } from "../../02-server/session.ts";
import type { Clock } from "../clock.ts";
import { protectStdout, serveStdio } from "../stdio-server.ts";
import { CLOCK_UNUSED, STILL_RUNNING } from "./exit-statuses.ts";

const GRACE_MS = 500;

export type Flag = "protected" | "lingering" | "impatient";
const has = (flag: Flag) => process.argv.includes(flag);

if (has("protected")) {
  protectStdout();
  console.log("starting");
}

// Stands for a timer that some tool left open, without making the check wait out its time limit.
if (has("lingering")) {
  process.once("beforeExit", () => setTimeout(() => process.exit(STILL_RUNNING), GRACE_MS + 100));
}

const server = new Server({
  info: { name: "echo", version: "1.0.0" },
  capabilities: { tools: {} },
});

function addTool(name: string, before: (text: string) => unknown): void {
  const inputSchema = { type: "object", properties: { text: { type: "string" } } } as const;
  server.tools.add({ name, inputSchema }, async ({ text }): Promise<ToolResult> => {
    await before(String(text));
    return { content: [{ type: "text", text: String(text) }] };
  });
}

addTool("echo", () => {});
addTool("stuck", () => new Promise(() => {}));
addTool("late", async () => {
  // Still running when the input ends, however the two happen to be timed.
  if (!process.stdin.readableEnded)
    await new Promise((resolve) => process.stdin.on("end", resolve));
  await new Promise((resolve) => setTimeout(resolve, 10));
});
addTool("chatty", (text) => {
  for (const level of ["log", "info", "debug", "warn", "error"] as const) {
    console[level](level, text);
  }
});
addTool("library", (text) => {
  for (const level of ["log", "info", "debug"] as const) importedConsole[level](level, text);
});

/** Time jumps to the end of the grace, or to just before it, and then stands still. */
const end = has("impatient") ? GRACE_MS : GRACE_MS - 1;
let now = 0;
const clock: Clock = {
  now: () => now,
  after(ms, action) {
    const due = now + ms;
    if (due > end) return () => {};
    const timer = setTimeout(() => {
      now = Math.max(now, due);
      action();
    });
    return () => clearTimeout(timer);
  },
};

process.on("exit", (status) => {
  if (has("impatient") && status === 0 && now === 0) process.exitCode = CLOCK_UNUSED;
});

void serveStdio((send) => new Session(server, send), clock);
