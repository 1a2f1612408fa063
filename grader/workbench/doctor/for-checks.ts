// What a lab's checks may use of doctor. They load this file with import(), when they need it.

import type { Entry } from "../../engine/converse/transcript.ts";
import { loadFactor } from "../../engine/run/watchdog.ts";
import { isObject, type JsonObject, show } from "../../engine/wire/json.ts";
import type { RelayedTarget } from "../connect/stdio.ts";
import type { Finding } from "../findings.ts";
import { byCause } from "./definitions/problems.ts";
import { toolListProblems } from "./definitions/tool-list.ts";
import { examine } from "./examine.ts";
import type { ToolCall } from "./probe.ts";
import { PROBES } from "./probes/all.ts";
import { SHUTDOWN_PROBES } from "./probes/shutdown.ts";
import { judgeCall } from "./probes/tools.ts";

export { resultProblems } from "./definitions/results.ts";
export { resolveRef } from "./definitions/subschemas.ts";
export { valueProblem } from "./schemas.ts";
export type { Finding };

const TIMEOUT_MS = 5000;

/** The errors of a whole examination. Of the server's tools it calls only those in `calls`. */
export async function errorsOf(calls: ToolCall[], target: RelayedTarget): Promise<Finding[]> {
  // These find no error, and need a process that can exit.
  const probes = PROBES.filter((probe) => !SHUTDOWN_PROBES.some((it) => it === probe));
  const { findings } = await examine(target, { timeout: TIMEOUT_MS * loadFactor(), calls, probes });
  return findings.filter(({ level }) => level === "error");
}

/** Errors, warnings and advice on a list of tools. */
export async function definitionFindings(
  tools: JsonObject[],
  serverName: string,
): Promise<Finding[]> {
  return byCause(await toolListProblems(tools, serverName));
}

/** Errors, warnings and advice on the response to one call. */
export async function callFindings(
  tool: JsonObject,
  args: JsonObject,
  response: JsonObject,
): Promise<Finding[]> {
  const result = isObject(response.result) ? response.result : undefined;
  const exchange: Entry[] = [{ from: "student", text: show(response, 2000) }];
  const reply = { method: "tools/call", response, result, error: response.error, exchange };
  const findings: Finding[] = [];
  for await (const finding of judgeCall(tool, args, reply)) findings.push(finding);
  return findings;
}
