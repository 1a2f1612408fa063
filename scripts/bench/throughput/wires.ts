// The load side. It does as little as a client can, so that the server is what gets measured.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { JsonObject } from "../../../solutions/01-json-rpc/messages.ts";

/** A server process, and a way to send it a message. A request resolves with its response. */
export interface Wire {
  send(message: JsonObject, headers: Record<string, string>): Promise<JsonObject | undefined>;
  close(): void;
}

function start(program: string, transport: string) {
  const child = spawn(process.execPath, [program, transport], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const died = once(child, "exit").then(() => Promise.reject(new Error(`${program} has ended`)));
  died.catch(() => {});
  return { child, died, lines: createInterface(child.stdout) };
}

export async function stdioWire(program: string): Promise<Wire> {
  const { child, died, lines } = start(program, "stdio");
  const waiting = new Map<unknown, (response: Promise<never> | JsonObject) => void>();
  lines.on("line", (line) => {
    const response = JSON.parse(line);
    waiting.get(response.id)?.(response);
    waiting.delete(response.id);
  });
  child.on("exit", () => {
    for (const resolve of waiting.values()) resolve(died);
  });
  return {
    async send(message) {
      child.stdin.write(`${JSON.stringify(message)}\n`);
      if ("id" in message) return new Promise((resolve) => waiting.set(message.id, resolve));
    },
    close: () => child.kill(),
  };
}

export async function httpWire(program: string): Promise<Wire> {
  const { child, died, lines } = start(program, "http");
  const [url] = await Promise.race([once(lines, "line"), died]);
  const agent = new Agent({ keepAlive: true });
  const standing: Record<string, string> = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  return {
    async send(message, headers) {
      const post = request(url, { agent, method: "POST", headers: { ...standing, ...headers } });
      const [reply] = await once(post.end(JSON.stringify(message)), "response");
      const session = reply.headers["mcp-session-id"];
      if (session) standing["mcp-session-id"] = session;
      // Plain JSON, or a stream whose one event is the response.
      const json = /\{.*\}/.exec(await text(reply));
      return json ? JSON.parse(json[0]) : undefined;
    },
    close() {
      agent.destroy();
      child.kill();
    },
  };
}
