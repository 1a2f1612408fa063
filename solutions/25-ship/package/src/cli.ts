#!/usr/bin/env node
// The program that a host starts. Nothing imports it, so it serves at once: a test such as
// `process.argv[1] === fileURLToPath(import.meta.url)` is false behind the link that npm makes.

import { readFileSync } from "node:fs";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { BoxOffice } from "./box-office.ts";
import { readSettings } from "./settings.ts";
import { createServer } from "./ticket-server.ts";

/** The host chooses the working folder, so paths start from this file, in src/ or in dist/. */
function readJson(pathInPackage: string) {
  return JSON.parse(readFileSync(new URL(`../${pathInPackage}`, import.meta.url), "utf8"));
}

try {
  const settings = readSettings(process.env);
  const office = new BoxOffice(readJson("data/shows.json"), settings);
  const { version } = readJson("package.json");
  serveStdio(() => createServer(office, version));
  // Stdout is for messages. Hosts keep stderr in a log file, so the key goes to neither.
  console.error(`tickets ${version} books up to ${settings.maxSeats} seats at a time.`);
} catch (error) {
  console.error(`tickets cannot start. ${error}`);
  process.exitCode = 1;
}
