import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { mcplab, scratch } from "../support/mcplab.ts";

/** Grades bare-server.mjs as a user would: by a quoted relative path, from their own folder. */
export async function checkBareServer(onUnknown: string, env = {}) {
  const cwd = scratch();
  copyFileSync(new URL("bare-server.mjs", import.meta.url), join(cwd, "my server.mjs"));
  const command = `"${process.execPath}" "my server.mjs" ${onUnknown}`;
  const { stdout } = await mcplab(["check", "5", "--json", "--command", command], { cwd, env });
  return JSON.parse(stdout).labs[0];
}

/** The ids of the checks that have this status. */
export function withStatus({ checks }, wanted: string): string[] {
  return checks.filter(({ status }) => status === wanted).map(({ id }) => id);
}
