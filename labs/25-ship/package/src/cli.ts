// TODO 4: Make this program work wherever a host starts it.
// So far it works only for its author, who runs it from the package's folder. The brief says what
// must be true of it. The build turns it into dist/cli.js, with all that it imports.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { BoxOffice } from "./box-office.ts";
import { readSettings } from "./settings.ts";
import { createServer } from "./ticket-server.ts";

function main(): void {
  const settings = readSettings({ TICKET_KEY: "key-for-development", ...process.env });
  const shows = JSON.parse(readFileSync("data/shows.json", "utf8"));
  const office = new BoxOffice(shows, settings);
  serveStdio(() => createServer(office, "0.1.0"));
  console.log(`The box office is open, with ${JSON.stringify(settings)}`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) main();
