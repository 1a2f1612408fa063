import { UsageError } from "../engine/course/errors.ts";
import { isObject, parseJson } from "../engine/wire/json.ts";
import type { Target } from "../workbench/connect/connector.ts";
import type { ConfigOptions } from "../workbench/doctor/config/check.ts";
import type { ExamineOptions } from "../workbench/doctor/examine.ts";
import type { ToolCall } from "../workbench/doctor/probe.ts";
import { renderResult } from "../workbench/doctor/report.ts";
import type { DoctorResult } from "../workbench/doctor/result.ts";
import { readCommand, readTarget, type TargetOptions } from "../workbench/target.ts";

export interface DoctorOptions extends ConfigOptions, TargetOptions {
  config?: string;
  start?: boolean;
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
  const { config, start, host, platform, timeout, call = [] } = options;
  if (timeout === 0) throw new UsageError("--timeout must be at least 1 second.");
  const settings: ExamineOptions = { timeout: timeout * 1000, calls: call.map(parseCall) };
  if (config === undefined) {
    if (start || host || platform)
      throw new UsageError("--start, --host and --platform go with --config.");
    const target = await targetOf(words, options);
    return (await import("../workbench/doctor/examine.ts")).examine(target, settings);
  }
  if (words.length > 0) throw new UsageError("Give a target or --config, but only one of them.");
  const checked = (await import("../workbench/doctor/config/check.ts")).checkConfig(
    config,
    options,
  );
  return start
    ? (await import("../workbench/doctor/config/start.ts")).startServers(config, checked, settings)
    : checked.result;
}

async function targetOf(words: string[], options: DoctorOptions): Promise<Target> {
  const [first = ""] = words;
  if (first.trim() === "") {
    throw new UsageError(
      "Say what to examine: a lab, a file, a URL, `-- node server.js` or `--config FILE`.",
    );
  }
  // After `--`, a word is a command even if a lab has that name.
  const isCommand = words.length > 1 || process.argv.includes("--");
  const reading = { ...options, namesTodos: true };
  return (isCommand ? readCommand(words, reading) : await readTarget(first, reading)).target;
}

function parseCall(text: string): ToolCall {
  const [, name = "", json = "{}"] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
  const given = parseJson(json);
  if (name && isObject(given)) return { name, arguments: given };
  throw new UsageError(
    `--call takes a tool's name, or the name and a JSON object: echo={"message":"hi"}`,
  );
}
