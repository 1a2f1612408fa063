import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { UsageError } from "../engine/course/errors.ts";
import { withTempFolder } from "../engine/course/temp-folder.ts";
import { newerNodeEnv, npxArgs } from "../engine/run/newer-node.ts";
import { readTarget, type TargetOptions } from "../workbench/target.ts";

export const INSPECTOR = "@modelcontextprotocol/inspector@2.19.0";

export interface InspectOptions extends TargetOptions {
  modern?: boolean;
}

/** `rest` goes to the Inspector, such as `--cli --method tools/list`. */
export async function inspect(
  typed: string,
  rest: string[],
  options: InspectOptions,
): Promise<void> {
  const { name, target } = await readTarget(typed, options);
  const entry = "url" in target ? { type: "streamable-http", ...target } : target;
  const npx = [...npxArgs(INSPECTOR), "mcp-inspector"];

  console.error("Starting the MCP Inspector. Its first start needs the network, to download it.");
  const common = { env: await newerNodeEnv(), reject: false };
  const fetched = await execa("npx", [...npx, "--version"], { ...common, stdin: "ignore" });
  if (fetched.failed) {
    const cause = fetched.stderr || fetched.shortMessage;
    throw new UsageError(
      `npx could not fetch ${INSPECTOR}. Is the npm registry in reach?\n${cause}`,
    );
  }

  // In a file, the server's own arguments cannot be mistaken for the Inspector's.
  const { failed } = await withTempFolder((folder) => {
    const file = join(folder, "servers.json");
    const protocolEra = options.modern ? "modern" : "legacy";
    writeFileSync(file, JSON.stringify({ mcpServers: { [name]: { ...entry, protocolEra } } }));
    return execa("npx", [...npx, ...rest, "--config", file], { ...common, stdio: "inherit" });
  });
  process.exitCode = failed ? 1 : 0;
}
