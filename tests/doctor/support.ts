import { fileURLToPath } from "node:url";
import { examine } from "../../grader/workbench/doctor/examine.ts";
import { serveHttp } from "./http-patient.js";

export const PATIENT = fileURLToPath(new URL("stdio-patient.js", import.meta.url));

/** Long enough that a loaded machine is never taken for a silent server. */
const PATIENCE = { timeout: 30_000, calls: [] };

/** `faults` are names with spaces between them. */
export function overStdio(faults: string, options = {}) {
  const target = { command: process.execPath, args: [PATIENT, ...faults.split(" ")] };
  return examine(target, { ...PATIENCE, ...options });
}

export async function overHttp(faults: string, options = {}, headers = {}) {
  const { url, close, ...seen } = await serveHttp(faults.split(" "));
  try {
    return { ...(await examine({ url, headers }, { ...PATIENCE, ...options })), ...seen };
  } finally {
    close();
  }
}

/** The rules that were broken, in order of name. A warning has a ? after it. */
export function verdict({ findings }): string {
  const names = findings.map(({ rule, level }) => (level === "error" ? rule : `${rule}?`));
  return [...new Set(names)].sort().join(" ");
}
