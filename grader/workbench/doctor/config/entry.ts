// Judges one server's entry by how its host will start it: with no shell, and perhaps no PATH.

import { existsSync } from "node:fs";
import { posix, win32 } from "node:path";
import * as v from "valibot";
import which from "which";
import { type Json, show } from "../../../engine/wire/json.ts";
import { shapeProblem } from "../../../engine/wire/shapes.ts";
import type { HostId } from "../../hosts.ts";
import type { RuleId } from "../rules/all.ts";
import type { Level } from "../rules/rule.ts";

export interface Setting {
  host: HostId;
  /** The system that the file is meant for. Files and commands are looked up only on this one. */
  isWindows: boolean;
}

export type Fault = [rule: RuleId, message: string, field?: string, level?: Level];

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
const hasVariable = (text: string) => text.search(VARIABLE) >= 0;

export function* entryFaults(entry: Json, setting: Setting): Generator<Fault> {
  // VS Code takes numbers and null in env as well.
  const problem = shapeProblem(
    ENTRY,
    "entry",
    setting.host === "vscode" ? { ...entry, env: {} } : entry,
  );
  // The message would quote the value, which may be a secret.
  if (problem)
    return yield [
      "config-entry",
      `${problem.replace(/, but is .*/s, "").replace(/^entry\.?/, "") || "It"}.`.trim(),
    ];
  if (!entry.command) return yield* remoteFaults(entry, setting);

  const { command, args = [] } = entry;
  const garbled = [command, ...args, entry.cwd ?? ""].find((it) =>
    /^([a-z]:|\.).*[\b\f\n\r\t]/i.test(it),
  );
  if (garbled) {
    return yield [
      "config-backslashes",
      "A single backslash in a path has become a control character, as \\n and \\t do. Write \\\\ or /.",
      garbled === command ? "command" : "args",
    ];
  }
  const faults = [...commandFaults(command, setting)];
  yield* faults;
  if (faults.some(([rule]) => rule === "config-entry")) return;
  // A shell does its own expanding, and resolves paths wherever its command line says.
  if (SHELL.test(programOf(command)) && args.some((arg: string) => !SCRIPT.test(arg))) return;
  yield* variableFaults(entry, setting);
  if (!/^(docker|podman)$/.test(programOf(command))) yield* pathFaults(entry, setting);
}

function* remoteFaults({ url, type }: Json, { host }: Setting): Generator<Fault> {
  if (!url) {
    yield ["config-entry", 'It has neither a "command" nor a "url".'];
  } else if (host === "claude-desktop") {
    yield [
      "config-url-in-stdio-file",
      "Claude Desktop skips an entry that has only a URL. Add it under Settings, Connectors, or start a stdio bridge.",
      "url",
    ];
  } else if (!hasVariable(url) && !/^(http|ws)s?:\/\//.test(url)) {
    yield ["config-entry", "The url should start with http:// or https://.", "url"];
  } else if (host === "claude-code" && !type) {
    yield [
      "config-entry",
      'Claude Code takes an entry for a command, unless it has "type": "http".',
      "url",
    ];
  }
}

function* commandFaults(command: string, { host, isWindows }: Setting): Generator<Fault> {
  const isBare = !/[\\/]/.test(command);
  if (isWindows && BATCH_FILE.test(programOf(command))) {
    const message = `On Windows ${show(command)} is a batch file, which some hosts cannot start. Use "cmd" with "/c" before it, or run node on the script.`;
    yield ["config-windows-npx-shim", message, "command"];
  }
  if (hasVariable(command)) return;
  const isHere = isWindows === (process.platform === "win32");
  const place =
    isHere && (isBare || isAbsolute(command)) ? which.sync(command, { nothrow: true }) : undefined;
  if (/^["']/.test(command) || (!place && /^[\w.-]+ /.test(command))) {
    yield [
      "config-entry",
      'A host uses no shell. "command" is the program alone, with no quotes round it, and the rest goes in "args".',
      "command",
    ];
  } else if (place === null) {
    const fault = isBare
      ? "is not on the PATH"
      : existsSync(command)
        ? "is not executable"
        : "does not exist";
    yield [
      isBare ? "config-command-not-on-path" : "config-missing-file",
      `${show(command)} ${fault}. Give the program's absolute path.`,
      "command",
    ];
  } else if (
    place &&
    isBare &&
    host === "claude-desktop" &&
    !isWindows &&
    !which.sync(command, { path: DESKTOP_PATH, nothrow: true })
  ) {
    const message = `${show(command)} is on your shell's PATH, which a desktop app may not share. Write ${show(place, 300)}.`;
    yield ["config-command-not-on-path", message, "command", "warning"];
  }
}

function* variableFaults(
  { command, args = [], env = {} }: Json,
  { host }: Setting,
): Generator<Fault> {
  // This bridge expands ${NAME} in its own arguments.
  const isBridge = args.some((arg: string) => arg.startsWith("mcp-remote"));
  const fields = { command: [command], args: isBridge ? [] : args, env: Object.values(env) };
  for (const [field, values] of Object.entries<unknown[]>(fields)) {
    // In env only a whole value counts: a password may have a $ in it.
    const names = values.flatMap((it) =>
      (String(it).match(VARIABLE) ?? []).filter(
        (name) => field !== "env" || name === it || name.startsWith("${"),
      ),
    );
    for (const name of names.filter((it) => !EXPANDED[host]?.test(it))) {
      yield [
        "config-env-not-expanded",
        `This host passes ${name} on as it stands. Write the value in "env", and have the server read it there.`,
        field,
      ];
    }
  }
  // `docker run -e NAME` and `--token-env NAME` do want the name.
  const name = args.find(
    (arg: string, index: number) =>
      Object.hasOwn(env, arg) && !/^-e$|^-.*(env|var)/.test(args[index - 1] ?? ""),
  );
  if (name)
    yield [
      "config-env-not-expanded",
      `The server gets the word ${name} as an argument, not that variable's value. Have it read its environment.`,
      "args",
    ];
}

function* pathFaults(
  { command, args = [], cwd }: Json,
  { host, isWindows }: Setting,
): Generator<Fault> {
  const isDesktop = host === "claude-desktop";
  const hasFolder = (cwd && !isDesktop) || args.some((arg: string) => OWN_FOLDER.test(arg));
  for (const [index, word] of ([command, ...args] as string[]).entries()) {
    const field = index === 0 ? "command" : "args";
    const path = word.replace(/^--[\w-]+=/, "");
    if (hasVariable(path) || /^(-|@|[a-z][\w+]+:)/i.test(path)) continue;
    const isPath =
      SCRIPT.test(path) || /^(\.\.?|~)([\\/]|$)/.test(path) || (index === 0 && /[\\/]/.test(path));
    if (index > 0 && /^(["']).*\1$/.test(path) && isAbsolute(path.slice(1))) {
      yield [
        "config-entry",
        `A host uses no shell, so the quotes in ${show(word)} become part of the path.`,
        field,
      ];
    } else if (isAbsolute(path)) {
      const isHere = isWindows === (process.platform === "win32");
      if (index > 0 && isHere && SCRIPT.test(path) && !existsSync(path))
        yield ["config-missing-file", `${show(path, 300)} does not exist.`, field];
    } else if (path.startsWith("~") && isPath) {
      yield [
        "config-relative-path",
        `Only a shell expands the ~ in ${show(path)}. Write the whole path.`,
        field,
        index > 0 && !SCRIPT.test(path) ? "warning" : "error",
      ];
    } else if (isPath && (!hasFolder || OWN_FOLDER.test(args[index - 2] ?? ""))) {
      const message = `${show(path)} is resolved from the host's working folder, ${isDesktop ? "which may be /" : "which depends on how it was started"}. Write an absolute path.`;
      yield ["config-relative-path", message, field, isDesktop ? "error" : "warning"];
    }
  }
}
