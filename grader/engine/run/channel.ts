// The control channel: function calls in both directions over one stream, as lines of JSON.
// Functions travel by reference, so a callback runs in the process that defined it.

import type { Duplex } from "node:stream";
import { type Json, MAX_JSON_DEPTH, nestsTooDeeply } from "../wire/json.ts";
import { type LineSplitter, lineSplitter } from "./lines.ts";

// biome-ignore lint/suspicious/noExplicitAny: a table of functions of every signature
type AnyFunction = (...args: any[]) => unknown;

/** `T` as seen from the other process, where every function returns a promise. */
export type Remote<T> = T extends (...args: infer Args) => infer Result
  ? (...args: Args) => Promise<Remote<Awaited<Result>>>
  : T extends Uint8Array | Error
    ? T
    : T extends object
      ? { [Key in keyof T]: Remote<T[Key]> }
      : T;

/** An exception from the other process. */
export class RemoteError extends Error {
  code?: Json;
  data?: Json;
}

type Packet =
  | { call: number; target: string | number; args: unknown[] }
  | { answer: number; value?: unknown; failed?: boolean };

const TAG = "\u0000";
/** An endless loop never ends its turn, and what it sends must still arrive. */
const MAX_UNSENT = 16 * 1024;

export class Channel {
  sent = 0;
  received = 0;
  /** Calls from the other side that are still running here. */
  serving = 0;
  /** Sees the arguments of each call from the other side, before the function does. */
  onArguments?: (args: unknown[]) => void;
  private readonly stream: Duplex;
  private readonly lines: LineSplitter;
  private readonly refused: (what: string) => void;
  private readonly api: Record<string, AnyFunction>;
  private readonly lent = new Map<string | number, AnyFunction>();
  private readonly waiting = new Map<number, { resolve: AnyFunction; reject: AnyFunction }>();
  private nextId = 0;
  private unsent = "";

  /** `refused` hears what the other side did, when its input cannot be taken. */
  constructor(stream: Duplex, api: object, refused: (what: string) => void = () => {}) {
    this.stream = stream;
    this.api = api as Record<string, AnyFunction>;
    this.refused = refused;
    this.lines = lineSplitter((line) => {
      if (!nestsTooDeeply(line)) this.receive(this.parse(line));
      else refused(`gave a value that nests over ${MAX_JSON_DEPTH} levels deep, the limit,`);
    });
    stream.on("error", () => {});
    stream.on("data", (chunk: Buffer) => this.read(chunk));
  }

  /** For bytes that come by `onread`, not as "data". It keeps no reference to them. */
  read(chunk: Uint8Array): void {
    try {
      this.lines.write(chunk);
    } catch {
      this.refused("wrote to the grader's own channel");
    }
  }

  /** Calls from this side that have no answer yet. */
  get openCalls(): number {
    return this.waiting.size;
  }

  /** The other side's `api`. */
  remote<Api>(): Remote<Api> {
    return functionsByName((name, args) => this.call(name, args));
  }

  /** Drops every reference and open call, so that nothing of one check reaches the next. */
  forget(): void {
    this.lent.clear();
    this.waiting.clear();
    this.serving = 0;
  }

  /** Sends at once what would go at the end of this turn. */
  readonly flush = (): void => {
    if (this.unsent !== "") this.stream.write(this.unsent);
    this.unsent = "";
  };

  private call(target: string | number, args: unknown[]): Promise<unknown> {
    const call = this.nextId++;
    return handled(
      new Promise((resolve, reject) => {
        this.waiting.set(call, { resolve, reject });
        this.send({ call, target, args });
      }),
    );
  }

  private parse(line: string): Packet {
    const packet = JSON.parse(line);
    // Most packets hold nothing but JSON.
    return line.includes("\\u0000") ? this.revive(packet) : packet;
  }

  private receive(packet: Packet): void {
    this.received++;
    if ("call" in packet) {
      void this.serve(packet.call, packet.target, packet.args);
      return;
    }
    const waiter = this.waiting.get(packet.answer);
    this.waiting.delete(packet.answer);
    if (packet.failed) waiter?.reject(asRemoteError(packet.value));
    else waiter?.resolve(packet.value);
  }

  private async serve(answer: number, target: string | number, args: unknown[]): Promise<void> {
    this.serving++;
    try {
      this.onArguments?.(args);
      const isNamed = typeof target === "string" && Object.hasOwn(this.api, target);
      const value = await (isNamed ? this.api[target] : this.lent.get(target))?.(...args);
      this.send({ answer, value });
    } catch (error) {
      const value = error instanceof Error ? error : new Error(String(error));
      this.send({ answer, value, failed: true });
    }
    this.serving = Math.max(0, this.serving - 1);
  }

  private send(packet: Packet): void {
    const line = this.stringify(packet);
    this.sent++;
    // A write costs more than all else that a packet needs, so those of one turn go together.
    if (this.unsent === "") process.nextTick(this.flush);
    this.unsent += `${line}\n`;
    if (this.unsent.length > MAX_UNSENT) this.flush();
  }

  private stringify(packet: Packet): string {
    // A replacer is several times slower, and most packets carry only a text, bytes or nothing.
    if ("call" in packet && packet.args.every(isFlat)) {
      const args = packet.args.map((arg) => this.tagged(arg, true) ?? arg);
      return JSON.stringify({ ...packet, args });
    }
    if ("answer" in packet && packet.value === undefined) return JSON.stringify(packet);
    const channel = this;
    return JSON.stringify(packet, function (this: Record<string, unknown>, key, value) {
      // Seen only as an item, a Buffer would already have been turned into a list of numbers.
      if (Array.isArray(value) && value.some(Buffer.isBuffer)) {
        return value.map((item) => channel.tagged(item, true) ?? item);
      }
      return channel.tagged(this[key], Array.isArray(this)) ?? value;
    });
  }

  /** The stand-in for a value that JSON cannot carry. */
  private tagged(value: unknown, inArray: boolean): object | undefined {
    if (typeof value === "function") {
      this.lent.set(this.nextId, value as AnyFunction);
      return { [TAG]: "function", id: this.nextId++ };
    }
    if (value instanceof Uint8Array) {
      return { [TAG]: "bytes", base64: Buffer.from(value).toString("base64") };
    }
    if (value instanceof Error) {
      const { name, message, stack, code, data } = value as RemoteError;
      return { [TAG]: "error", name, message, stack, code, data };
    }
    return value === undefined && inArray ? { [TAG]: "undefined" } : undefined;
  }

  /** Puts back what `tagged` stood in for. As a reviver of JSON.parse this is several times slower. */
  private revive<T>(parsed: T): T {
    if (typeof parsed !== "object" || parsed === null) return parsed;
    const fields = parsed as Record<string, unknown>;
    for (const key of Object.keys(fields)) fields[key] = this.revive(fields[key]);
    return this.untagged(fields) as T;
  }

  private untagged(value: Record<string, unknown>): unknown {
    switch (value[TAG]) {
      case "function":
        return (...args: unknown[]) => this.call(Number(value.id), args);
      case "bytes":
        return Buffer.from(String(value.base64), "base64");
      case "error":
        return Object.assign(new RemoteError(String(value.message)), {
          name: String(value.name),
          stack: String(value.stack),
          code: value.code,
          data: value.data,
        });
      case "undefined":
        return undefined;
      default:
        return value;
    }
  }
}

function isFlat(value: unknown): boolean {
  return typeof value !== "object" || value instanceof Uint8Array;
}

function asRemoteError(value: unknown): RemoteError {
  return value instanceof RemoteError ? value : new RemoteError("Unreadable exception");
}

/** An object with every method, each of which goes to `call`. */
export function functionsByName<T>(call: (name: string, args: unknown[]) => unknown): T {
  const get = (_target: object, name: string) =>
    name === "then" ? undefined : (...args: unknown[]) => call(name, args);
  return new Proxy({}, { get }) as T;
}

/** Marks a promise that may be awaited late or never, so that its rejection ends no process. */
export function handled<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
