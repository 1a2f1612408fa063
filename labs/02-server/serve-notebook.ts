// Given: `node mcplab call server` talks to your notebook through this, from the end of part A.
// It is as small as possible. Lab 04 builds a real transport.

import { createInterface } from "node:readline";
import { parse } from "../01-json-rpc/jsonrpc.ts";
import type { Message } from "../01-json-rpc/messages.ts";
import { demoPolicy, notebook } from "./notebook.ts";
import { Session } from "./session.ts";

// stdout is the wire, so what your code prints goes to stderr.
globalThis.console = new console.Console(process.stderr);
const send = (message: Message) => void process.stdout.write(`${JSON.stringify(message)}\n`);
const session = new Session(notebook({ policy: demoPolicy() }), send);

createInterface({ input: process.stdin }).on("line", async (line) => {
  const parsed = parse(line);
  const reply = parsed.ok ? await session.handle(parsed.message) : parsed.reply;
  if (reply) send(reply);
});
