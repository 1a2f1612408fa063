// Judges one server's entry by how its host will start it: with no shell, and perhaps no PATH.

import { existsSync } from "node:fs";
import { posix, resolve, win32 } from "node:path";
import * as v from "valibot";
import which from "which";
import type { Launch } from "../../../engine/run/child/relay.ts";
import { fieldsOf, type Json, show } from "../../../engine/wire/json.ts";
import { shapeProblem } from "../../../engine/wire/shapes/basic.ts";
import type { Evidence, Finding } from "../../findings.ts";
import type { HostId } from "../../hosts.ts";
import { spell } from "../values.ts";
import { CONTAINERS, launcherFindings } from "./launchers.ts";
import * as rules from "./rules.ts";
import { hasVariable, variableFindings } from "./variables.ts";

export interface Setting {
  host: HostId;
  /** The host whose kind of file this is. VS Code also reads that of Claude Code. */
  format: HostId;
  /** The folder in which the server starts, where the host promises one. */
  workspace?: string;
  /** The ids of the values that VS Code asks the user for. */
  inputs: string[];
  /** The system that the file is meant for. Files and commands are looked up only on this one. */
  isWindows: boolean;
  /** Where the entry is in the file, or one of its fields. */
  at(...field: string[]): Evidence;
}

/** What an app has that was started from the desktop, and not from a shell. */
const DESKTOP_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";

const texts = v.optional(v.record(v.string(), v.string()));
const ENTRY = v.object({
  command: v.optional(v.string()),
  args: v.optional(v.array(v.string())),
  cwd: v.optional(v.string()),
  url: v.optional(v.string()),
  env: texts,
  envFile: v.optional(v.string()),
  headers: texts,
  type: v.optional(v.unknown()),
  disabled: v.optional(v.unknown()),
});

const WORKSPACE = /^\$\{workspaceFolder\}/;
const SCRIPT = /\.([cm]?[jt]s|py|rb|php|jar|dll|sh|ps1)$/i;
const SHELL = /^(cmd|powershell|pwsh|wsl|ssh|(ba|z|da)?sh)$/;
const BATCH_FILE = /^(npx|npm|pnpm|pnpx|yarn|tsx)$|\.(cmd|bat)$/;
/** With one of these, a launcher resolves later paths from a folder of its own. */
const OWN_FOLDER = /^(--directory|--project|--cwd|--prefix|-C)(=|$)/;

const isAbsolute = (path: string) => win32.isAbsolute(path) || posix.isAbsolute(path);
const programOf = (command: string) =>
  win32
    .basename(command)
    .toLowerCase()
    .replace(/\.exe$/, "");
const isThisSystem = (isWindows: boolean) => isWindows === (process.platform === "win32");

export type ServerEntry = v.InferOutput<typeof ENTRY>;

/** The entry with its types, or else what is wrong with its shape. */
export function parseEntry(written: Json, host: HostId): ServerEntry | string {
  // VS Code takes numbers and null in env as well.
  const entry = host === "vscode" ? { ...fieldsOf(written), env: asTexts(written?.env) } : written;
  const { success, output } = v.safeParse(ENTRY, entry);
  if (success) return output;
  // The message would quote the value, which may be a secret.
  const problem = shapeProblem(ENTRY, "entry", entry)?.replace(/, but is .*/s, "");
  return `${problem?.replace(/^entry\.?/, "") || "It"}.`.trim();
}

function asTexts(values: Json): Record<string, string> {
  return Object.fromEntries(
    Object.entries(fieldsOf(values)).map(([name, it]) => [name, spell(it)]),
  );
}

export function* entryFindings(entry: ServerEntry, setting: Setting): Generator<Finding> {
  const { command, args = [], cwd, type } = entry;
  if (!command) {
    yield* remoteFindings(entry, setting);
    return yield* variableFindings(entry, setting);
  }
  if (type === "http" || type === "sse") {
    const message = `With "type": "${type}" the host wants a "url", and starts no command. Write "stdio".`;
    if (!entry.url) yield rules.badEntry(message, setting.at("type"));
  }
  yield* envFileFindings(entry, setting);

  const garbled = [command, ...args, cwd ?? ""].find((it) =>
    /^([a-z]:|\.).*[\b\f\n\r\t]/i.test(it),
  );
  if (garbled) {
    const message =
      "A single backslash in a path has become a control character, as \\n and \\t do. Write \\\\ or /.";
    return yield rules.backslashes(message, setting.at(garbled === command ? "command" : "args"));
  }
  const findings = [...commandFindings(command, setting)];
  yield* findings;
  if (findings.some(({ rule }) => rule === "config-entry")) return;
  // A shell does its own expanding, and resolves paths wherever its command line says.
  if (SHELL.test(programOf(command)) && args.some((arg) => !SCRIPT.test(arg))) return;
  yield* variableFindings(entry, setting);
  yield* launcherFindings(programOf(command), entry, setting.at("args"));
  if (CONTAINERS.test(programOf(command))) return;
  yield* pathFindings({ command, args, cwd }, setting);
}

function* remoteFindings({ url, type }: ServerEntry, { host, at }: Setting): Generator<Finding> {
  if (!url) {
    yield rules.badEntry('It has neither a "command" nor a "url".', at());
  } else if (host === "claude-desktop") {
    const message =
      "Claude Desktop skips an entry that has only a URL. Add it under Settings, Connectors, or start a stdio bridge.";
    yield rules.urlInStdioFile(message, at("url"));
  } else if (
    !hasVariable(url) &&
    !/^(http|ws)s?:\/\//.test(url) &&
    !(host === "vscode" && /^(unix|pipe):\/\//.test(url))
  ) {
    yield rules.badEntry("The url should start with http:// or https://.", at("url"));
  } else if (host === "claude-code" && !type) {
    const message = 'Claude Code takes an entry for a command, unless it has "type": "http".';
    yield rules.badEntry(message, at("url"));
  } else if (type === "stdio") {
    yield rules.badEntry('With a "url", the "type" is "http".', at("type"));
  } else if (host === "claude-code" && /^(http .*\/sse|sse .*\/mcp)\/?$/.test(`${type} ${url}`)) {
    const message =
      'The url suggests the other transport: /sse mostly goes with "type": "sse", and /mcp with "http".';
    yield rules.badEntry(message, { ...at("type"), level: "warning" });
  }
}

function* commandFindings(command: string, { host, isWindows, at }: Setting): Generator<Finding> {
  const isBare = !/[\\/]/.test(command);
  if (isWindows && BATCH_FILE.test(programOf(command))) {
    const message = `On Windows ${show(command)} is a batch file, which some hosts cannot start. Use "cmd" with "/c" before it, or run node on the script.`;
    yield rules.windowsNpxShim(message, at("command"));
  }
  if (hasVariable(command)) return;
  const canLookUp = isThisSystem(isWindows) && (isBare || isAbsolute(command));
  const place = canLookUp ? which.sync(command, { nothrow: true }) : undefined;
  if (/^["']/.test(command) || (!place && /^[\w.-]+ /.test(command))) {
    const message =
      'A host uses no shell. "command" is the program alone, with no quotes round it, and the rest goes in "args".';
    yield rules.badEntry(message, at("command"));
  } else if (place === null) {
    const ofFile = existsSync(command) ? "is not executable" : "does not exist";
    const message = `${show(command)} ${isBare ? "is not on the PATH" : ofFile}. Give the program's absolute path.`;
    yield (isBare ? rules.commandNotOnPath : rules.missingFile)(message, at("command"));
  } else if (place && isBare && host === "claude-desktop" && !isWindows) {
    if (which.sync(command, { path: DESKTOP_PATH, nothrow: true })) return;
    const message = `${show(command)} is on your shell's PATH, which a desktop app may not share. Write ${show(place, 300)}.`;
    yield rules.commandNotOnPath(message, { ...at("command"), level: "warning" });
  }
}

function* envFileFindings({ envFile }: ServerEntry, setting: Setting): Generator<Finding> {
  if (envFile === undefined) return;
  if (setting.format.startsWith("claude")) {
    const message = 'In this file, "envFile" is not read. Write the values in "env".';
    yield rules.envNotExpanded(message, { ...setting.at("envFile"), level: "warning" });
  } else {
    yield* missingInWorkspace(envFile, setting, setting.at("envFile"));
  }
}

function* missingInWorkspace(
  path: string,
  { workspace, isWindows }: Setting,
  place: Evidence,
): Generator<Finding> {
  const inside = path.replace(WORKSPACE, ".");
  if (!workspace || hasVariable(inside) || !isThisSystem(isWindows)) return;
  if (existsSync(resolve(workspace, inside))) return;
  yield rules.missingFile(`${show(path, 300)} does not exist in the workspace.`, place);
}

function* pathFindings({ command, args, cwd }: Launch, setting: Setting): Generator<Finding> {
  const isDesktop = setting.host === "claude-desktop";
  const hasFolder = (cwd && !isDesktop) || args.some((arg) => OWN_FOLDER.test(arg));
  for (const [index, word] of [command, ...args].entries()) {
    const place = setting.at(index === 0 ? "command" : "args");
    const path = word.replace(/^--[\w-]+=/, "");
    if (WORKSPACE.test(path) && SCRIPT.test(path)) yield* missingInWorkspace(path, setting, place);
    if (hasVariable(path) || /^(-|@|[a-z][\w+]+:)/i.test(path)) continue;
    const isPath =
      SCRIPT.test(path) || /^(\.\.?|~)([\\/]|$)/.test(path) || (index === 0 && /[\\/]/.test(path));
    if (index > 0 && /^(["']).*\1$/.test(path) && isAbsolute(path.slice(1))) {
      const message = `A host uses no shell, so the quotes in ${show(word)} become part of the path.`;
      yield rules.badEntry(message, place);
    } else if (isAbsolute(path)) {
      if (index > 0 && isThisSystem(setting.isWindows) && SCRIPT.test(path) && !existsSync(path))
        yield rules.missingFile(`${show(path, 300)} does not exist.`, place);
    } else if (path.startsWith("~") && isPath) {
      const message = `Only a shell expands the ~ in ${show(path)}. Write the whole path.`;
      const level = index > 0 && !SCRIPT.test(path) ? "warning" : "error";
      yield rules.relativePath(message, { ...place, level });
    } else if (setting.workspace) {
      // A bare name such as "server.js" may be a package for npx.
      if (!hasFolder && SCRIPT.test(path) && /[\\/]/.test(path))
        yield* missingInWorkspace(path, setting, place);
    } else if (isPath && (!hasFolder || OWN_FOLDER.test(args[index - 2] ?? ""))) {
      const message = `${show(path)} is resolved from the host's working folder, ${isDesktop ? "which may be /" : "which depends on how it was started"}. Write an absolute path.`;
      yield rules.relativePath(message, { ...place, level: isDesktop ? "error" : "warning" });
    }
  }
}
