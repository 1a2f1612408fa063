// The server that the checks start: the student's `serveStdio`, with tools that are slow or print on purpose.

import type { ToolResult } from "../../02-server/protocol.ts";
import { Server } from "../../02-server/server.ts";
import { Session } from "../../02-server/session.ts";
import type { Clock } from "../clock.ts";
import { protectStdout, serveStdio } from "../stdio-server.ts";

export type Flag = "protected" | "lingering" | "impatient";
const has = (flag: Flag) => process.argv.includes(flag);

if (has("protected")) protectStdout();
if (has("lingering")) setInterval(() => {}, 1000);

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
  console.log(`log ${text}`);
  console.info(`info ${text}`);
  console.debug(`debug ${text}`);
});

const GRACE_MS = 500;

/** Time jumps to the end of the grace, or to just before it, and then stands still. */
const elapsed = has("impatient") ? GRACE_MS : GRACE_MS - 1;
const clock: Clock = {
  now: () => 0,
  after(ms, action) {
    const timer = setTimeout(action, ms <= elapsed ? 0 : 60_000);
    return () => clearTimeout(timer);
  },
};

await serveStdio((send) => new Session(server, send), clock);
