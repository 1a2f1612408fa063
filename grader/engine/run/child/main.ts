// The process in which student code runs. It holds no check, no seed and no verdict.

import { Socket } from "node:net";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Diagnostic } from "../../build/diagnostics.ts";
import { Channel } from "../channel.ts";
import { isAnythingOnItsWay } from "./dialled.ts";
import { restoreProcess, runInPlace } from "./in-place.ts";
import { endKept, keep } from "./kept.ts";
import { closeRelays, dial, launch, listen } from "./relay.ts";
import {
  clearScratch,
  fingerprints,
  makeLink,
  readFile,
  removeFile,
  writeFiles,
} from "./scratch.ts";
import { clearTimers, settle, trackTimers } from "./timers.ts";

export interface GraderApi {
  diagnostic(diagnostic: Diagnostic): void;
  /** An exception that nothing caught. */
  crash(error: Error, isRejection: boolean): void;
}

export type ChildApi = typeof api;

const harnessUrl = pathToFileURL(resolve("harness.mjs")).href;
let copies = 0;

const api = {
  async harness(name: string, args: unknown[], freezes = false, isFresh = false): Promise<unknown> {
    channel.onArguments = freezes ? freeze : undefined;
    channel.onArguments?.(args);
    const url = isFresh ? `${harnessUrl}?copy=${++copies}` : harnessUrl;
    return (await import(url))[name](...args);
  },
  /** Answers once what has arrived so far has run. */
  nextTurn: () => new Promise<void>((resolve) => setImmediate(resolve)),
  /** Resolves when nothing at all is left to run, with the number of packets seen by then. */
  idle(): Promise<number> {
    // Without the channel to hold it open, Node says by "beforeExit" when it has nothing left to do.
    control.unref();
    return new Promise((report) => idleWaiters.push(report));
  },
  /** Resolves when the code is at rest, with the number of packets that came before the wait. */
  async settle(): Promise<number> {
    // The packets that came with this call count too.
    await Promise.resolve();
    const { received } = channel;
    await settle();
    return received;
  },
  listen,
  dial,
  launch,
  keep,
  endKept,
  runInPlace,
  writeFiles,
  makeLink,
  removeFile,
  readFile,
  fingerprints,
  async reset(): Promise<void> {
    // Calls that came with this one run first, so that what they break is not the next check's.
    await new Promise(setImmediate);
    closeRelays();
    restoreProcess();
    clearScratch();
    clearTimers();
    idleWaiters.length = 0;
    channel.onArguments = undefined;
    channel.forget();
  },
};

/** Code that changes an object that it was given then throws, at the very line. */
function freeze(value: unknown): void {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return;
  if (!(value instanceof Error))
    for (const each of Object.values(Object.freeze(value))) freeze(each);
}

const idleWaiters: ((received: number) => void)[] = [];
// One buffer for all reads costs much less than a stream's "data" events.
const buffer = Buffer.allocUnsafe(64 * 1024);
const options = { fd: 3, onread: { buffer, callback: read } };
const control = new Socket(options);
const channel = new Channel(control, api);
const grader = channel.remote<GraderApi>();

function read(length: number): true {
  channel.read(buffer.subarray(0, length));
  return true;
}

process.on("beforeExit", async () => {
  control.ref();
  // A packet that comes during the wait below may bring new work, so it does not count.
  const received = isAnythingOnItsWay() ? -1 : channel.received;
  if (idleWaiters.length > 0) await settle();
  for (const report of idleWaiters.splice(0)) report(received);
});
control.on("close", () => process.exit());
process.on("exit", channel.flush);

globalThis.__mcplabDiagnostic = (diagnostic) => void grader.diagnostic(diagnostic);
process.on("uncaughtException", (error: unknown, origin) => {
  const isRejection = origin === "unhandledRejection";
  void grader.crash(error instanceof Error ? error : new Error(String(error)), isRejection);
});
trackTimers();
// Node's loader of ES modules gets ready while the code is still being built.
void import("node:child_process");

// Otherwise what a tight loop prints piles up in memory here, and the grader never sees the flood.
for (const stream of [process.stdout, process.stderr]) {
  Reflect.get(stream, "_handle")?.setBlocking?.(true);
}
