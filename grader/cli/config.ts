import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../engine/course/errors.ts";
import { ROOT } from "../engine/course/paths.ts";
import type { Launch } from "../engine/run/child/relay.ts";
import { RECORDINGS } from "../learn/store.ts";
import { commandPath } from "../workbench/connect/spawn.ts";
import { HOSTS, type HostId } from "../workbench/hosts.ts";
import { readTarget } from "../workbench/target.ts";

export interface ConfigOptions {
  host: HostId;
  solution?: boolean;
  tap?: boolean;
}

/** Only the JSON goes to stdout, so that it can be redirected into a file. */
export async function config(typed: string, options: ConfigOptions): Promise<void> {
  const { name, target } = await readTarget(typed, options);
  const { title, key, extra, file, restart } = HOSTS[options.host];
  const entry =
    "url" in target ? remoteEntry(target.url, options) : { ...extra, ...launchOf(target, options) };
  console.log(JSON.stringify({ [key]: { [name]: entry } }, null, 2));
  console.error(
    [
      "",
      `For ${title}, put this in ${file}.`,
      `If that file has "${key}" already, add only "${name}" to it.`,
      `Now, and after each change to the code: ${restart}.`,
      ...(options.tap
        ? [`Each start is recorded in ${RECORDINGS}. See it with: node mcplab trace FILE`]
        : []),
    ].join("\n"),
  );
}

function remoteEntry(url: string, { host, tap }: ConfigOptions) {
  if (tap) throw new UsageError("--tap goes with a stdio server, not with a URL.");
  if (host !== "claude-desktop") return { type: "http", url };
  throw new UsageError(
    "Claude Desktop's file takes no URL. Add it under Settings, Connectors, or choose another --host.",
  );
}

function launchOf(target: Launch, { tap }: ConfigOptions): Launch {
  const launch = fromAnywhere(target);
  if (!tap) return launch;
  const args = [join(ROOT, "bin/mcplab.js"), "tap", "--", launch.command, ...launch.args];
  return { ...launch, command: process.execPath, args };
}

/** A host has another working folder than this shell, and often another PATH. */
function fromAnywhere({ command, args, env }: Launch): Launch {
  const path = commandPath(command);
  if (!path) throw new UsageError(`There is no command "${command}", or it is not executable.`);
  const absolute = (word: string) =>
    /[./\\]/.test(word) && existsSync(word) ? resolve(word) : word;
  return { command: resolve(path), args: args.map(absolute), env };
}
