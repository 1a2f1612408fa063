import { resolve } from "node:path";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { displayPath, ROOT } from "../course/paths.ts";
import type { Code } from "../pick/code.ts";

/** Finds the first place in the student's files that a stack trace names: "labs/a/b.ts:12". */
export type Locate = (stack: string) => string | undefined;

const FRAME = /[\\/]([\w-]{1,64}\.mjs)(?:\?\d+)?:(\d+):(\d+)/g;

export function locator(files: ReadonlyMap<string, string>, code: Code): Locate {
  const maps = new Map<string, TraceMap>();
  const studentPaths = new Set([...code.values()].map(({ path }) => path));

  return (stack) => {
    for (const [, name = "", line, column] of stack.matchAll(FRAME)) {
      const json = files.get(`${name}.map`);
      if (!json || Number(line) < 1 || Number(column) < 1) continue;
      const map = maps.get(name) ?? new TraceMap({ ...JSON.parse(json), sourceRoot: "" });
      maps.set(name, map);
      const origin = originalPositionFor(map, { line: Number(line), column: Number(column) - 1 });
      const path = origin.source && resolve(ROOT, decodeURI(origin.source));
      if (path && studentPaths.has(path)) return `${displayPath(path)}:${origin.line}`;
    }
    return undefined;
  };
}
