// Writes a recording. Whatever goes wrong here, it only stops recording.

import {
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { retryWhileBusy } from "../../engine/course/busy-file.js";
import { lineSplitter } from "../../engine/run/lines.ts";
import type { Mask } from "../secrets.ts";
import { FORMAT, RECORDING_START, type Source } from "./format.ts";

const MEGABYTE = 2 ** 20;
const MAX_BYTES = 16 * MEGABYTE;
/** Kept free for the line that says that the file is full. */
const LAST_LINE_BYTES = 1024;
const KEPT_FILES = 20;
const OWN_NAME = /-\d{8}T\d{6}-\d+\.jsonl$/;

export class Recorder {
  private readonly path: string;
  private readonly mask: Mask;
  private readonly start = performance.now();
  private file?: number;

  constructor(path: string, mask: Mask, command: string) {
    this.path = path;
    this.mask = mask;
    this.safely(() => {
      this.file = openPrivately(path);
      const started = new Date().toISOString();
      this.write(this.file, { tap: FORMAT, run: process.pid, started, command: mask(command) });
    });
  }

  add(from: Source, text: string): void {
    this.safely(() => {
      if (this.file === undefined) return;
      const line = this.lineOf(from, text);
      const size = fstatSync(this.file).size + Buffer.byteLength(JSON.stringify(line));
      if (size > MAX_BYTES - LAST_LINE_BYTES) this.stopAtLimit();
      else this.write(this.file, line);
    });
  }

  /** Records each line of a stream of bytes. */
  linesFrom(from: Source): { write(chunk: Buffer): void; end(): void } {
    const lines = lineSplitter((line) => this.add(from, line));
    let bytes = 0;
    return {
      write: (chunk) => {
        // One endless line must not fill the memory.
        bytes += chunk.length;
        if (bytes > MAX_BYTES) this.safely(() => this.stopAtLimit());
        if (this.file !== undefined) lines.write(chunk);
      },
      end: lines.end,
    };
  }

  private stopAtLimit(): void {
    if (this.file === undefined) return;
    const reason = `it has reached its limit of ${MAX_BYTES / MEGABYTE} MB`;
    this.write(this.file, this.lineOf("note", `The recording ends here: ${reason}.`));
    throw new Error(reason);
  }

  private lineOf(from: Source, text: string) {
    const ms = Math.round(performance.now() - this.start);
    return { run: process.pid, ms, from, text: this.mask(text) };
  }

  private write(file: number, line: object): void {
    const bytes = Buffer.from(`${JSON.stringify(line)}\n`);
    if (writeSync(file, bytes) < bytes.length) throw new Error("the disk is full");
  }

  private safely(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.file = undefined;
      const reason = error instanceof Error ? error.message : error;
      console.error(
        `mcplab tap: not recording to ${this.path}: ${reason}. The conversation goes on.`,
      );
    }
  }
}

/** A new file's path in the folder. The oldest recordings there make room for it. */
export function freshRecording(folder: string, name: string): string {
  try {
    for (const old of recordingsIn(folder).slice(KEPT_FILES - 1)) rmSync(join(folder, old));
  } catch {
    // Another tap may be tidying up too.
  }
  const time = new Date().toISOString().replace(/[-:]|\..*/g, "");
  return join(folder, `${name}-${time}-${process.pid}.jsonl`);
}

/** The names of the files that `freshRecording` chose, last written first. */
export function recordingsIn(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })) return [];
  const written = (name: string) =>
    statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return readdirSync(folder)
    .filter((name) => OWN_NAME.test(name))
    .sort((a, b) => written(b) - written(a));
}

/** Hosts start a server again and again, so each run is added to those before it. */
function openPrivately(path: string): number {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const { O_RDWR, O_CREAT, O_APPEND, O_NOFOLLOW, O_NONBLOCK } = constants;
  const file = openSync(path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK, 0o600);
  const stats = fstatSync(file);
  const start = Buffer.alloc(RECORDING_START.length);
  if (stats.isFile()) readSync(file, start, 0, start.length, 0);
  if (!stats.isFile() || (stats.size > 0 && String(start) !== RECORDING_START)) {
    throw new Error("it is something else than a recording, so it stays as it is");
  }
  if (process.platform !== "win32") fchmodSync(file, 0o600);
  if (stats.size < MAX_BYTES / 2) return file;
  closeSync(file);
  retryWhileBusy(path, () => renameSync(path, `${path}.old`));
  return openPrivately(path);
}
