import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { zipOf } from "../../grader/class/out/zip.ts";
import { referenceCode, skeletonCode } from "../../grader/engine/pick/sources.ts";
import { mcplab, scratch } from "../support/mcplab.ts";

export const RPC = "01-json-rpc/jsonrpc.ts";
export const solved = (key = RPC) => referenceCode().get(key).text;
export const untouched = (key = RPC) => skeletonCode().get(key).text;

/** Lab 01's reference, with this code at the start of `notification`. */
export function inNotification(code: string): string {
  const line = 'return { jsonrpc: "2.0", method,';
  return solved().replace(line, () => `${code}; ${line}`);
}

/** Writes `{ path: content }` into a folder. */
export function tree(files, folder = scratch()): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export const zip = (files) => zipOf(Object.entries(files));

export function file(name: string, content): string {
  return join(tree({ [name]: content }), name);
}

/** Runs `grade`, and reads what it wrote. */
export async function graded(source: string, args: string[], out = join(scratch(), "out")) {
  const run = await mcplab(["grade", source, "--out", out, ...args]);
  if (run.exitCode !== 0) throw new Error(run.stderr + run.stdout);
  const read = (name: string) => readFileSync(join(out, name), "utf8");
  return { out, read, stdout: run.stdout, results: JSON.parse(read("results.json")) };
}

export function scores({ students }) {
  return Object.fromEntries(students.map(({ name, score }) => [name, score]));
}
