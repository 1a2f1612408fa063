import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as v from "valibot";
import writeFileAtomic from "write-file-atomic";
import { UsageError } from "../engine/course/errors.ts";
import { displayPath, ROOT } from "../engine/course/paths.ts";
import { parseJson } from "../engine/wire/json.ts";

/** Where a learner's progress and backups live. */
export const STATE = process.env.MCPLAB_STATE ?? join(ROOT, ".mcplab");

/** A JSON file that a learner must not lose: versioned, and never half written. */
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
    if (!existsSync(this.path)) return v.parse(this.schema, {});
    const stored = parseJson(new TextDecoder().decode(readFileSync(this.path)));
    const shown = displayPath(this.path);
    if (Number(stored?.format) > this.format) {
      throw new UsageError(`${shown} was written by a newer mcplab. Update this one to read it.`);
    }
    const parsed = v.safeParse(this.schema, stored);
    if (parsed.success && stored?.format === this.format) return parsed.output;

    const suffix = `.damaged-${Date.now()}`;
    renameSync(this.path, this.path + suffix);
    console.error(`${shown} is damaged. It is kept as ${shown}${suffix}, and a new one begins.`);
    return this.read();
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
    mkdirSync(dirname(this.path), { recursive: true });
    const text = JSON.stringify({ ...data, format: this.format }, null, 2);
    writeFileAtomic.sync(this.path, `${text}\n`, { fsync });
  }
}
