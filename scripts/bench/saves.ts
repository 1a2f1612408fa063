// A learner who saves lab 02 again and again, each time with another wrong error code.

import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { writeCode } from "../../grader/engine/pick/code.ts";
import { referenceOf } from "../../grader/engine/pick/sources.ts";
import { makeWorkspace } from "../workspace.ts";
import { median, type Row } from "./measure.ts";

export const SAVES = Number(process.env.SAVES ?? 500);
const PAUSE_MS = 150;

export function learnerIn(folder: string) {
  const workspace = makeWorkspace(folder);
  const labs = join(workspace, "labs");
  writeCode(labs, referenceOf([{ folder: "01-json-rpc" }, { folder: "02-server" }]));
  // With a lab 01 of its own and a failing check, every save is graded twice: the slow case.
  appendFileSync(join(labs, "01-json-rpc/jsonrpc.ts"), "// Mine.\n");
  const policy = join(labs, "02-server/policy.ts");
  const solved = readFileSync(policy, "utf8");

  /** Gives the time of the save. The verdict on it says "but got CODE." */
  async function save(code: number): Promise<number> {
    await setTimeout(PAUSE_MS);
    const start = performance.now();
    writeFileSync(policy, solved.replace("ErrorCode.MethodNotFound", String(code)));
    return start;
  }
  return { workspace, save };
}

export function waitRow(what: string, times: number[], limit?: number): Row {
  const wait = `${median(times).toFixed(0)} ms`;
  return {
    what: `${what}, median of ${times.length} saves of lab 02`,
    ours: wait,
    baseline: "",
    figure: wait,
    target: limit ? `≤ ${limit} ms` : "",
    met: !limit || median(times) <= limit,
  };
}
