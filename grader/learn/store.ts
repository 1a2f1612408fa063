import { existsSync, readFileSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import * as v from "valibot";
import { retryWhileBusy } from "../engine/course/busy-file.js";
import { decodeUnicode } from "../engine/course/decode.ts";
import { diskProblem, replaceFile } from "../engine/course/disk.js";
import { UsageError } from "../engine/course/errors.ts";
import { displayPath, ROOT } from "../engine/course/paths.ts";
import { parseJson } from "../engine/wire/json.ts";

/** Where a learner's progress and backups live. */
export const STATE = process.env.MCPLAB_STATE ?? join(ROOT, ".mcplab");
/** Where `tap` records, unless it is given a file. */
export const RECORDINGS = join(STATE, "recordings");

/** By path, the text of each file that the disk did not take. It lasts as long as the process. */
const unsaved = new Map<string, string>();
let warning: string | undefined;

/** For a screen that is drawn over what was printed. */
export function unsavedWarning(): string | undefined {
  return unsaved.size > 0 ? warning : undefined;
}

/**
 * A JSON file that a learner must not lose: versioned, and never half written. On a disk that is
 * full or read-only it stays as it was, and the command goes on with a warning.
 */
export class Store<Data extends object> {
  readonly path: string;
  private readonly format: number;
  private readonly schema: v.GenericSchema<unknown, Data>;

  /** A relative `name` lies in STATE. The schema's defaults are what an absent file holds. */
  constructor(name: string, format: number, schema: v.GenericSchema<unknown, Data>) {
    this.path = resolve(STATE, name);
    this.format = format;
    this.schema = schema;
  }

  read(): Data {
    if (!unsaved.has(this.path) && !existsSync(this.path)) return v.parse(this.schema, {});
    const stored = parseJson(unsaved.get(this.path) ?? decodeUnicode(readFileSync(this.path)));
    const shown = displayPath(this.path);
    if (Number(stored?.format) > this.format) {
      throw new UsageError(`${shown} was written by a newer mcplab. Update this one to read it.`);
    }
    const parsed = v.safeParse(this.schema, stored);
    if (parsed.success && stored?.format === this.format) return parsed.output;

    const suffix = `.damaged-${Date.now()}`;
    this.save(JSON.stringify({ format: this.format }), () => {
      retryWhileBusy(this.path, () => renameSync(this.path, this.path + suffix));
      console.error(`${shown} is damaged. It is kept as ${shown}${suffix}, and a new one begins.`);
    });
    return v.parse(this.schema, {});
  }

  /** Reads afresh before it changes anything, since another process may share the file. */
  update(change: (data: Data) => void): Data {
    const data = this.read();
    change(data);
    this.write(data);
    return data;
  }

  /** Data that can be worked out again need not wait for the disk. */
  write(data: Data, { fsync = true } = {}): void {
    const text = JSON.stringify({ ...data, format: this.format }, null, 2);
    this.save(text, () => replaceFile(this.path, `${text}\n`, { fsync }));
  }

  private save(text: string, change: () => void): void {
    try {
      change();
      unsaved.delete(this.path);
    } catch (error) {
      const problem = diskProblem(error);
      if (!problem) throw error;
      const isFirst = unsaved.size === 0;
      unsaved.set(this.path, text);
      warning = `Your progress is not saved. ${problem}`;
      if (isFirst) console.error(`mcplab: ${warning}`);
    }
  }
}
