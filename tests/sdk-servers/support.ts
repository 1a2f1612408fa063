import { read, tree } from "../support/files.ts";
import { mcplab } from "../support/mcplab.ts";

/** Grades bare-server.mjs as a user would: by a quoted relative path, from their own folder. */
export async function checkBareServer(onUnknown: string, env = {}) {
  const cwd = tree({ "my server.mjs": read(import.meta.dirname, "bare-server.mjs") });
  const command = `"${process.execPath}" "my server.mjs" ${onUnknown}`;
  const { stdout } = await mcplab(["check", "5", "--json", "--command", command], { cwd, env });
  return JSON.parse(stdout).labs[0];
}
