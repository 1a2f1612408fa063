// The program that a host starts. Its one argument is the folder that holds the server's data.
// Without one it serves a temporary copy of test-data/, so that trying a tool changes no test.
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createServer } from "./your-server.ts";

const folder = resolve(process.argv[2] ?? copyOfTestData());
serveStdio(async () => {
  try {
    return await createServer(folder);
  } catch (error) {
    // The SDK tells the client only "Internal server error".
    console.error(error);
    throw error;
  }
});

function copyOfTestData(): string {
  const original = new URL("test-data", import.meta.url);
  const copy = mkdtempSync(join(tmpdir(), "your-server-"));
  process.on("exit", () => rmSync(copy, { recursive: true, force: true }));
  // Without a filter, Node 22 on Windows garbles a path with an accent, such as the user's name.
  if (existsSync(original)) cpSync(original, copy, { recursive: true, filter: () => true });
  return copy;
}
