import { resolve } from "node:path";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type { LabName } from "../course/lab.ts";
import { ROOT } from "../course/paths.ts";
import { type Code, isView } from "../pick/code.ts";

/** A line of a file of the code, which is keyed like "02-server/tools.ts". */
export interface Position {
  key: string;
  line: number;
}

/** Finds the places in the code's files that a stack trace names, the innermost first. */
export type Locate = (stack: string) => Position[];

/** The place of a syntax error has no column. */
const FRAME = /[\\/]([\w-]{1,64}\.(?:mjs|html))(?:\?\d+)?:(\d+)(?::(\d+))?/g;

export function locator(lab: LabName, files: ReadonlyMap<string, string>, code: Code): Locate {
  const maps = new Map<string, TraceMap>();
  const keys = new Map([...code].map(([key, { path }]) => [path, key]));

  return (stack) => {
    const positions: Position[] = [];
    for (const [, name = "", line, column = "0"] of stack.matchAll(FRAME)) {
      // A view runs as it was written, so it needs no map.
      const view = `${lab.folder}/${name}`;
      if (isView(view) && code.has(view)) positions.push({ key: view, line: Number(line) });
      const json = files.get(`${name}.map`);
      if (!json || Number(line) < 1 || Number(column) < 1) continue;
      const map = maps.get(name) ?? new TraceMap({ ...JSON.parse(json), sourceRoot: "" });
      maps.set(name, map);
      const origin = originalPositionFor(map, { line: Number(line), column: Number(column) - 1 });
      const path = origin.source && resolve(ROOT, decodeURI(origin.source));
      const key = path && keys.get(path);
      if (key) positions.push({ key, line: origin.line ?? 1 });
    }
    return positions;
  };
}
