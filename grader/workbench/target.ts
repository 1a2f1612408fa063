// What a person means by TARGET: a lab, a file, a URL or a command.

import { basename, dirname, extname, join, resolve } from "node:path";
import {
  bareName,
  isLabFolder,
  isNamed,
  labNames,
  missingLabs,
  unreleasedLabs,
} from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import type { Launch } from "../engine/run/child/relay.ts";
import type { Target } from "./connect/connector.ts";
import { commandPath } from "./connect/spawn.ts";
import { labServer, type RunOptions, typeScriptLoader } from "./lab-command.ts";
import { suggestion } from "./suggest.ts";
import { splitWords } from "./words.ts";

const fs = process.getBuiltinModule("node:fs");

const ADDRESS = /^(\w+:\/\/|localhost:\d|[\d.]+:\d)/;
const TYPESCRIPT = /\.[cm]?tsx?$/i;
const JAVASCRIPT = /\.[cm]?js$/i;
const PYTHON = /\.py$/i;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const SHELL_OPERATORS = ["&&", "||", "|", ";", "&", ">", "<"];
const SAYS_NOTHING = /^(main|index|server|cli|dist|build|src|bin|\.*)$/;

export interface TargetOptions extends Omit<RunOptions, "http"> {
  /** Lines such as "Authorization: Bearer TOKEN". */
  header?: string[];
}

export interface NamedTarget {
  /** For a host's config. */
  name: string;
  target: Target;
}

export async function readTarget(typed: string, options: TargetOptions = {}): Promise<NamedTarget> {
  if (namesLab(typed)) {
    refuseHeaders(options);
    return labServer(typed, options);
  }
  const isWhole = ADDRESS.test(typed) || /^\S+\.json$/i.test(typed) || fs.existsSync(typed);
  const words = isWhole ? [typed] : splitWords(typed);
  const operator = words.find((word) => SHELL_OPERATORS.includes(word));
  if (operator) {
    throw new UsageError(`No shell runs this command, so ${operator} cannot work. Use a script.`);
  }
  const [only = ""] = words;
  if (words.length === 1 && !isWhole && !commandPath(only)) throw unknownTarget(only);
  return readCommand(words, options);
}

/** As `readTarget`, for words that are apart already, such as those after `--`. It knows no lab. */
export function readCommand(words: string[], options: TargetOptions = {}): NamedTarget {
  const start = words.findIndex((word) => !ASSIGNMENT.test(word) || isFile(word));
  const [first = "", ...args] = start < 0 ? [] : words.slice(start);
  if (first.trim() === "") throw new UsageError("Name a lab, a file, a URL or a command.");
  if (options.solution) throw new UsageError("--solution goes with a lab.");
  if (ADDRESS.test(first)) {
    if (!/^https?:\/\//i.test(first) || !URL.canParse(first) || words.length > 1) {
      throw new UsageError("Give one whole http or https URL, such as http://127.0.0.1:3000/mcp.");
    }
    const headers = Object.fromEntries((options.header ?? []).map(parseHeader));
    return { name: new URL(first).hostname, target: { url: first, headers } };
  }
  if (/\.json$/i.test(first)) {
    throw new UsageError(`To check a host's config file: node mcplab doctor --config ${first}`);
  }
  refuseHeaders(options);
  const launch = launchOf(first, args);
  const env = words.slice(0, start).map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []);
  const target = start > 0 ? { ...launch, env: Object.fromEntries(env) } : launch;
  return { name: serverName([first, ...args]), target };
}

/** A short name for what a command starts: that of its script or package, or else its own. */
export function serverName([command = "", ...args]: string[]): string {
  const isLauncher = /^(npx|uvx|bunx)\b/.test(basename(command));
  const script = [command, ...args].findLast((word) => isScript(word) && !ADDRESS.test(word));
  const named = isLauncher ? args.find((word) => !word.startsWith("-")) : undefined;
  const path = script ? resolve(script.slice(0, -extname(script).length)) : (named ?? command);
  const name = path.split(/[\\/]/).findLast((part) => !SAYS_NOTHING.test(part)) ?? "server";
  return name.replace(/(?<=.)@.*/, "").replace(/[^\w-]+/g, "-");
}

/** `./server` is a file, although a lab has that id. */
export function namesLab(typed: string): boolean {
  const isPath = /[\\/]/.test(typed);
  return [...labNames(), ...missingLabs(), ...unreleasedLabs()].some((lab) =>
    isPath
      ? bareName(typed) === lab.folder &&
        !isFile(typed) &&
        (fs.existsSync(typed) || !/\s/.test(typed))
      : isNamed(lab, typed),
  );
}

function unknownTarget(word: string): UsageError {
  if (!isLabFolder(word) && /[\\/.]/.test(word)) return new UsageError(`There is no file ${word}.`);
  const ids = labNames().map(({ id }) => id);
  const advice = suggestion(word, ids) || `The labs are ${ids.join(", ")}.`;
  return new UsageError(`There is no lab, file or command "${word}". ${advice}`);
}

function launchOf(first: string, args: string[]): Launch {
  if (!isFile(first)) {
    if (!fs.existsSync(first) || commandPath(first)) return { command: first, args };
    throw new UsageError(`${first} is a folder. Name the file or command that starts the server.`);
  }
  const path = resolve(first);
  const runs = (command: string, ...flags: string[]) => ({
    command,
    args: [...flags, path, ...args],
  });
  if (!namesInterpreter(path)) {
    if (TYPESCRIPT.test(path)) return runs(process.execPath, "--import", typeScriptLoader());
    if (JAVASCRIPT.test(path)) return runs(process.execPath);
    if (PYTHON.test(path)) return runs(pythonFor(path));
  }
  // As in a shell, a command of that name comes before a file in the working folder.
  return { command: commandPath(first) ? first : path, args };
}

/** Whether it is executable, and its first line asks for something other than plain Node. */
function namesInterpreter(path: string): boolean {
  if (!isScript(path) || !commandPath(path)) return false;
  const [line = ""] = fs.readFileSync(path, "utf8").split("\n", 1);
  return line.startsWith("#!") && !/\bnode\s*$/.test(line);
}

/** That of a `.venv` beside the file, or else the one on PATH. */
function pythonFor(script: string): string {
  const isWindows = process.platform === "win32";
  const own = join(dirname(script), ".venv", isWindows ? "Scripts/python.exe" : "bin/python");
  if (isFile(own)) return own;
  return !isWindows && commandPath("python3") ? "python3" : "python";
}

function isScript(path: string): boolean {
  return [TYPESCRIPT, JAVASCRIPT, PYTHON].some((kind) => kind.test(path));
}

export function isFile(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isFile();
}

function refuseHeaders({ header = [] }: TargetOptions): void {
  if (header.length > 0) throw new UsageError("--header goes with a URL.");
}

function parseHeader(line: string): [string, string] {
  const { validateHeaderName, validateHeaderValue } = process.getBuiltinModule("node:http");
  const [, name = "", value = ""] = /^(.*?):(.*)$/s.exec(line) ?? [];
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    throw new UsageError('--header takes one line, such as "Authorization: Bearer TOKEN".');
  }
  return [name.toLowerCase(), value.trim()];
}
