// The program that a host starts. The variable NOTES_DIR names the folder to serve.
import { realpathSync, statSync } from "node:fs";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createNotesServer } from "./note-tools.ts";
import { sampleFolder } from "./samples.ts";

const folder = process.env.NOTES_DIR || sampleFolder();
if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(`NOTES_DIR must name a folder, but there is none at ${folder}.`);
  process.exit(1);
}
const root = realpathSync(folder);
serveStdio(() => createNotesServer(root));
