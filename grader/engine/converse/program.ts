import { DIAGNOSTIC_PREFIX } from "../build/diagnostics.ts";
import type { Command, Exit, ProcessEvents } from "../run/child/relay.ts";
import { lineSplitter } from "../run/lines.ts";
import { TRACE_FLAG } from "../run/sandbox.ts";
import { clip, parseJson } from "../wire/json.ts";
import type { Conversation } from "./conversation.ts";
import { deferred } from "./deferred.ts";
import { Failure } from "./failure.ts";
import type { Tester } from "./tester.ts";
import { Wire, type WireOptions } from "./wire.ts";

export interface ProcessHandle {
  write(chunk: Uint8Array | string): unknown;
  end(): unknown;
  kill(signal: NodeJS.Signals): unknown;
}

/** A stdio server, as its client sees it. */
export interface Program extends ProcessHandle {
  /** Each line of its stdout arrives here, and what is sent here goes to its stdin. */
  wire: Wire;
  /** Each line of its stdout so far, message or not. */
  stdout: string[];
  stderr: string[];
  /** The end of its stderr, with a line that is not finished. */
  readonly stderrTail: string;
  /** Its stdout so far stops in the middle of a line. */
  readonly isInMidLine: boolean;
  /** How it ended, once it has. */
  readonly exit?: Exit;
  exited(): Promise<Exit>;
}

const KEPT_LINES = 1000;
const TAIL_BYTES = 2000;
/** Of more than this only the tail is kept, so that one endless line cannot fill the memory. */
const MAX_STDERR_BYTES = 64 * 2 ** 20;
const NEWLINE = 0x0a;

export interface ProgramOptions extends WireOptions {
  args?: string[];
  /** Its stderr is the fixture's talk, not the student's, so the report leaves it out. */
  quiet?: boolean;
}

/** Starts one of the lab's `programs` by name, or any command, inside the sandbox. */
export function startProgram(
  tester: Tester,
  what: string | Command,
  options: ProgramOptions = {},
): Promise<Program> {
  const launch =
    typeof what === "string"
      ? {
          command: process.execPath,
          args: [TRACE_FLAG, tester.programPath(what), ...(options.args ?? [])],
        }
      : what;
  return attachStudentProgram(tester, (events) => tester.child.launch(launch, events), options);
}

/** What the process writes to stderr goes into the report. */
export function attachStudentProgram(
  tester: Tester,
  start: (events: ProcessEvents) => Promise<ProcessHandle>,
  options: ProgramOptions,
): Promise<Program> {
  return attachProgram(tester, start, {
    ...options,
    onStderr(line) {
      const [printed, diagnostic] = line.split(DIAGNOSTIC_PREFIX);
      if (diagnostic) tester.diagnostic(parseJson(diagnostic));
      if (!options.quiet && (printed || !diagnostic)) tester.print(`${printed}\n`);
    },
  });
}

/** Makes a Program of a process, however `start` starts it. */
export async function attachProgram(
  conversation: Conversation,
  start: (events: ProcessEvents) => ProcessHandle | Promise<ProcessHandle>,
  options: WireOptions & { onStdout?(line: string): void; onStderr?(line: string): void } = {},
): Promise<Program> {
  const wire = new Wire(conversation, "server", options);
  const stdout: string[] = [];
  const stderr: string[] = [];
  const out = lineSplitter((line) => {
    if (stdout.length < KEPT_LINES) stdout.push(line);
    wire.receive(line);
    options.onStdout?.(line);
  });
  const err = lineSplitter((line) => {
    if (stderr.length < KEPT_LINES) stderr.push(line);
    options.onStderr?.(line);
  });

  const state: { stderrTail: string; isInMidLine: boolean; exit?: Exit } = {
    stderrTail: "",
    isInMidLine: false,
  };
  let tail = Buffer.alloc(0);
  let stderrBytes = 0;
  const exit = deferred<Exit>();
  const handle = await start({
    stdout(chunk) {
      state.isInMidLine = chunk.at(-1) !== NEWLINE;
      out.write(chunk);
    },
    stderr(chunk) {
      tail = Buffer.concat([tail, chunk]).subarray(-TAIL_BYTES);
      state.stderrTail = String(tail);
      stderrBytes += chunk.length;
      if (stderrBytes <= MAX_STDERR_BYTES) err.write(chunk);
    },
    exit(how) {
      state.exit = how;
      out.end();
      err.end();
      wire.end(exitFailure(how, stderr));
      exit.put(how);
    },
  });
  wire.connect((text) => handle.write(`${text}\n`));
  const { write, end, kill } = handle;
  const exited = () => conversation.until(exit.value, "your server to exit");
  return Object.assign(state, { write, end, kill, wire, stdout, stderr, exited });
}

function exitFailure({ status, signal, error }: Exit, stderr: string[]): Failure {
  if (error) return new Failure(`Your server could not be started: ${error}.`);
  const how = signal ? `was ended by ${signal}` : `exited with status ${status}`;
  const exception = stderr.find((line) => /^\w*Error\b/.test(line));
  const why = exception ? ` It threw ${clip(exception, 300)}.` : "";
  return new Failure(`Your server ${how} before it answered.${why}`, { stack: stderr.join("\n") });
}
