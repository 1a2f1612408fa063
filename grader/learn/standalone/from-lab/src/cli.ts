#!/usr/bin/env node
// The program that a host starts. Stdout carries the protocol, so log with `console.error`.

import { mkdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createServer } from "./your-server.ts";

const folder = resolve(process.argv[2] ?? defaultFolder());
if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(`There is no folder ${folder}. Usage: my-server [DATA_FOLDER]`);
  process.exit(1);
}
serveStdio(() => createServer(folder), { onerror: console.error });

/** The host chooses the working folder, and an update replaces the package's own. */
function defaultFolder(): string {
  const path = join(homedir(), ".my-server");
  mkdirSync(path, { recursive: true });
  return path;
}
