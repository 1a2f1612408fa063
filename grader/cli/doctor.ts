import { validateHeaderName, validateHeaderValue } from "node:http";
import { UsageError } from "../engine/course/errors.ts";
import { isObject, parseJson } from "../engine/wire/json.ts";
import type { Target } from "../workbench/connect/connector.ts";
import type { ConfigOptions } from "../workbench/doctor/config/check.ts";
import type { ExamineOptions } from "../workbench/doctor/examine.ts";
import type { ToolCall } from "../workbench/doctor/probe.ts";
import { renderResult } from "../workbench/doctor/report.ts";
import type { DoctorResult } from "../workbench/doctor/result.ts";

export interface DoctorOptions extends ConfigOptions {
  config?: string;
  start?: boolean;
  header?: string[];
  call?: string[];
  timeout: number;
  json?: boolean;
}

export async function doctor(words: string[], options: DoctorOptions): Promise<void> {
  const result = await resultFor(words, options);
  console.log(options.json ? JSON.stringify(result, null, 2) : renderResult(result));
  process.exitCode = result.findings.some(({ level }) => level === "error") ? 1 : 0;
}

async function resultFor(words: string[], options: DoctorOptions): Promise<DoctorResult> {
  const { config, start, host, platform, timeout, call = [], header = [] } = options;
  if (timeout === 0) throw new UsageError("--timeout must be at least 1 second.");
  const settings: ExamineOptions = { timeout: timeout * 1000, calls: call.map(parseCall) };
  if (config === undefined) {
    if (start || host || platform)
      throw new UsageError("--start, --host and --platform go with --config.");
    const target = parseTarget(words, header);
    return (await import("../workbench/doctor/examine.ts")).examine(target, settings);
  }
  if (words.length > 0)
    throw new UsageError("Give a command, a URL or --config, but only one of them.");
  const checked = (await import("../workbench/doctor/config/check.ts")).checkConfig(
    config,
    options,
  );
  return start
    ? (await import("../workbench/doctor/config/start.ts")).startServers(config, checked, settings)
    : checked.result;
}

function parseTarget([first = "", ...args]: string[], headers: string[]): Target {
  if (first.trim() === "") {
    throw new UsageError(
      "Say what to examine: `doctor -- node server.js`, `doctor URL` or `doctor --config FILE`.",
    );
  }
  if (/^(\w+:\/\/|localhost:\d|[\d.]+:\d)/.test(first)) {
    if (!/^https?:\/\//i.test(first) || !URL.canParse(first) || args.length > 0) {
      throw new UsageError("Give one whole http or https URL, such as http://127.0.0.1:3000/mcp.");
    }
    return { url: first, headers: Object.fromEntries(headers.map(parseHeader)) };
  }
  if (/\.json$/i.test(first))
    throw new UsageError(`To check a host's config file: doctor --config ${first}`);
  if (headers.length > 0) throw new UsageError("--header goes with a URL.");
  return { command: first, args };
}

function parseHeader(line: string): [string, string] {
  const [, name = "", value = ""] = /^(.*?):(.*)$/s.exec(line) ?? [];
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    throw new UsageError('--header takes one line, such as "Authorization: Bearer TOKEN".');
  }
  return [name.toLowerCase(), value.trim()];
}

function parseCall(text: string): ToolCall {
  const [, name = "", json = "{}"] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
  const given = parseJson(json);
  if (name && isObject(given)) return { name, arguments: given };
  throw new UsageError(
    `--call takes a tool's name, or the name and a JSON object: echo={"message":"hi"}`,
  );
}
