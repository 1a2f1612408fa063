import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../engine/course/errors.ts";
import type { Launch } from "../engine/run/child/relay.ts";
import { commandPath } from "../workbench/connect/spawn.ts";
import { HOSTS, type HostId } from "../workbench/hosts.ts";
import { readTarget } from "../workbench/target.ts";

export interface ConfigOptions {
  host: HostId;
  solution?: boolean;
}

/** Only the JSON goes to stdout, so that it can be redirected into a file. */
export async function config(typed: string, options: ConfigOptions): Promise<void> {
  const { name, target } = await readTarget(typed, options);
  const { title, key, extra, file, restart } = HOSTS[options.host];
  const entry =
    "url" in target ? remoteEntry(target.url, options) : { ...extra, ...fromAnywhere(target) };
  console.log(JSON.stringify({ [key]: { [name]: entry } }, null, 2));
  console.error(
    [
      "",
      `For ${title}, put this in ${file}.`,
      `If that file has "${key}" already, add only "${name}" to it.`,
      `Now, and after each change to the code: ${restart}.`,
    ].join("\n"),
  );
}

function remoteEntry(url: string, { host }: ConfigOptions) {
  if (host !== "claude-desktop") return { type: "http", url };
  throw new UsageError(
    "Claude Desktop's file takes no URL. Add it under Settings, Connectors, or choose another --host.",
  );
}

/** A host has another working folder than this shell, and often another PATH. */
function fromAnywhere({ command, args, env }: Launch): Launch {
  const path = commandPath(command);
  if (!path) throw new UsageError(`There is no command "${command}", or it is not executable.`);
  const absolute = (word: string) =>
    /[./\\]/.test(word) && existsSync(word) ? resolve(word) : word;
  return { command: resolve(path), args: args.map(absolute), env };
}
