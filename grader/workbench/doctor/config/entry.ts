// Judges one server's entry by how its host will start it: with no shell, and perhaps no PATH.

import { existsSync } from "node:fs";
import { posix, win32 } from "node:path";
import * as v from "valibot";
import which from "which";
import type { Launch } from "../../../engine/run/child/relay.ts";
import { fieldsOf, type Json, show } from "../../../engine/wire/json.ts";
import { shapeProblem } from "../../../engine/wire/shapes/basic.ts";
import type { Evidence, Finding } from "../../findings.ts";
import type { HostId } from "../../hosts.ts";
import { spell } from "../values.ts";
import * as rules from "./rules.ts";

export interface Setting {
  host: HostId;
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
  headers: texts,
  type: v.optional(v.unknown()),
  disabled: v.optional(v.unknown()),
});

const VARIABLE = /\$\{[^}]+\}|\$[A-Z_][A-Z\d_]+|%[A-Z_][A-Z\d_]{2,}%/g;
const EDITOR_VARIABLE = /^\$\{(\w+:.+|workspaceFolder\w*|userHome|pathSeparator|cwd|\/)\}$/;
const EXPANDED: Record<HostId, RegExp | undefined> = {
  "claude-desktop": undefined,
  "claude-code": /^\$\{\w+(:-.*)?\}$/,
  vscode: EDITOR_VARIABLE,
  cursor: EDITOR_VARIABLE,
};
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
const hasVariable = (text: string) => text.search(VARIABLE) >= 0;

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
  const { command, args = [], env = {}, cwd } = entry;
  if (!command) return yield* remoteFindings(entry, setting);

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
  yield* variableFindings({ command, args, env }, setting);
  if (/^(docker|podman)$/.test(programOf(command))) return;
  yield* pathFindings({ command, args, cwd }, setting);
}

function* remoteFindings({ url, type }: ServerEntry, { host, at }: Setting): Generator<Finding> {
  if (!url) {
    yield rules.badEntry('It has neither a "command" nor a "url".', at());
  } else if (host === "claude-desktop") {
    const message =
      "Claude Desktop skips an entry that has only a URL. Add it under Settings, Connectors, or start a stdio bridge.";
    yield rules.urlInStdioFile(message, at("url"));
  } else if (!hasVariable(url) && !/^(http|ws)s?:\/\//.test(url)) {
    yield rules.badEntry("The url should start with http:// or https://.", at("url"));
  } else if (host === "claude-code" && !type) {
    const message = 'Claude Code takes an entry for a command, unless it has "type": "http".';
    yield rules.badEntry(message, at("url"));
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

function* variableFindings(
  { command, args, env = {} }: Launch,
  { host, at }: Setting,
): Generator<Finding> {
  // This bridge expands ${NAME} in its own arguments.
  const isBridge = args.some((arg) => arg.startsWith("mcp-remote"));
  const fields = { command: [command], args: isBridge ? [] : args, env: Object.values(env) };
  for (const [field, values] of Object.entries(fields)) {
    // In env only a whole value counts: a password may have a $ in it.
    const names = values.flatMap((it) =>
      (it.match(VARIABLE) ?? []).filter(
        (name) => field !== "env" || name === it || name.startsWith("${"),
      ),
    );
    for (const name of names.filter((it) => !EXPANDED[host]?.test(it))) {
      const message = `This host passes ${name} on as it stands. Write the value in "env", and have the server read it there.`;
      yield rules.envNotExpanded(message, at(field));
    }
  }
  // `docker run -e NAME` and `--token-env NAME` do want the name.
  const name = args.find(
    (arg, index) => Object.hasOwn(env, arg) && !/^-e$|^-.*(env|var)/.test(args[index - 1] ?? ""),
  );
  if (!name) return;
  const message = `The server gets the word ${name} as an argument, not that variable's value. Have it read its environment.`;
  yield rules.envNotExpanded(message, at("args"));
}

function* pathFindings({ command, args, cwd }: Launch, setting: Setting): Generator<Finding> {
  const isDesktop = setting.host === "claude-desktop";
  const hasFolder = (cwd && !isDesktop) || args.some((arg) => OWN_FOLDER.test(arg));
  for (const [index, word] of [command, ...args].entries()) {
    const place = setting.at(index === 0 ? "command" : "args");
    const path = word.replace(/^--[\w-]+=/, "");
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
    } else if (isPath && (!hasFolder || OWN_FOLDER.test(args[index - 2] ?? ""))) {
      const message = `${show(path)} is resolved from the host's working folder, ${isDesktop ? "which may be /" : "which depends on how it was started"}. Write an absolute path.`;
      yield rules.relativePath(message, { ...place, level: isDesktop ? "error" : "warning" });
    }
  }
}
