import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { Random } from "../../grader/engine/converse/random.ts";
import { examine } from "../../grader/workbench/doctor/examine.ts";
import { PROBES } from "../../grader/workbench/doctor/probes/all.ts";
import { serveHttp } from "./http-server.js";

export const FAULTY_SERVER = fileURLToPath(new URL("stdio-server.js", import.meta.url));

/** Long enough that a loaded machine is never taken for a silent server. */
export const OPTIONS = { timeout: 30_000, calls: [] };

/** `faults` are names with spaces between them. */
export function overStdio(faults: string, options = {}) {
  const target = { command: process.execPath, args: [FAULTY_SERVER, ...faults.split(" ")] };
  return examine(target, { ...OPTIONS, ...options });
}

export async function overHttp(faults: string, options = {}, headers = {}) {
  const { url, close, ...seen } = await serveHttp(faults.split(" "));
  try {
    return { ...(await examine({ url, headers }, { ...OPTIONS, ...options })), ...seen };
  } finally {
    close();
  }
}

/** The rules that were broken, in order of name. A warning has a ? after it. */
export function brokenRules({ findings }): string {
  const names = findings.map(({ rule, level }) => (level === "error" ? rule : `${rule}?`));
  return [...new Set(names)].sort().join(" ");
}

/** `run` takes options for `examine`. It runs with the probes in order, reversed and shuffled. */
export async function expectSameInAnyOrder(run, seeds: number[]): Promise<void> {
  const expected = withoutOrder(await run({}));
  const shuffled = seeds.map((seed) => new Random(seed, "probes").shuffle(PROBES));
  for (const probes of [PROBES.toReversed(), ...shuffled]) {
    expect(withoutOrder(await run({ probes }))).toEqual(expected);
  }
}

/**
 * Three things do follow the order: request ids, which four findings are shown of many, and the
 * notes on how far doctor came with a server that stopped it.
 */
function withoutOrder({ findings, surfaces, notes }) {
  const cut = findings.filter(({ more }) => more).map(({ rule }) => rule);
  const lines = findings.map(({ rule, level, message, more = 0 }) => {
    const withoutId = message.replace(/(id "?|progress-)\d+/g, "$1");
    const isComparable = withoutId !== message || !cut.includes(rule);
    return `${level} ${rule} ${isComparable ? withoutId : more}`;
  });
  const endedEarly = notes.some((note) => note.includes("ended early"));
  return { findings: lines.sort(), surfaces, notes: endedEarly || notes.toSorted() };
}
