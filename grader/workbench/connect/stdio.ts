// Starts the server as a host would, and watches its framing.

import { onExit } from "signal-exit";
import { deferred } from "../../engine/converse/deferred.ts";
import { attachProgram, type ProcessHandle, type Program } from "../../engine/converse/program.ts";
import type { Exit, Launch, ProcessEvents } from "../../engine/run/child/relay.ts";
import { killTree } from "../../engine/run/kill-tree.ts";
import { parseJson } from "../../engine/wire/json.ts";
import { errorRule } from "../findings.ts";
import type { Log } from "./log.ts";
import { spawnPiped } from "./spawn.ts";
import { within } from "./waiting.ts";

const MAX_FRAGMENTS = 5000;
const EXIT_MS = 1500;
/** For the last output of a process whose children hold its pipes open. */
const DRAIN_MS = 200;

export const CONTENT_LENGTH_ADVICE =
  "That is how LSP frames messages. In MCP each is one line, with no header.";

const prettyPrintedJson = errorRule("pretty-printed-json", "stdio", {
  says: "A message has no line break in it.",
  link: "2025-11-25/basic/transports#stdio",
});
export const contentLengthFraming = errorRule("content-length-framing", "stdio", {
  says: "Messages are delimited by newlines, with no headers.",
  link: "2025-11-25/basic/transports#stdio",
});

export interface StdioTarget extends Launch {
  /** `env` is all of its environment. */
  bareEnv?: boolean;
}

export interface Stdio extends Program {
  /** Says whether the server then exited by itself. */
  closeStdin(): Promise<boolean>;
  close(): Promise<void>;
}

export async function startStdio(log: Log, target: StdioTarget): Promise<Stdio> {
  const { cwd, env, bareEnv } = target;
  const ended = deferred<true>();
  const { child, closed } = await spawnPiped(target, {
    cwd,
    env: { ...(!bareEnv && process.env), ...env },
    // In a group of its own, a launcher such as npx can be ended together with the real server.
    detached: process.platform !== "win32",
  });
  const kill = () => killTree(child);
  const forget = onExit(kill);
  const stop = () => {
    kill();
    child.stdout.destroy();
    child.stderr.destroy();
  };
  log.aborted.catch(stop);

  function attach(events: ProcessEvents) {
    const admit = log.byteFilter();
    child.stdin.on("error", () => {});
    child.stdout.on("data", (chunk: Buffer) => admit(chunk) && events.stdout(chunk));
    child.stderr.on("data", events.stderr);
    const finish = async (exit: Exit) => {
      await events.exit(exit);
      ended.put(true);
    };
    child.on("exit", (status, signal) =>
      within(DRAIN_MS, closed).then(() => finish({ status, signal })),
    );
    if (child.pid === undefined) {
      closed.then((error) => finish({ status: null, signal: null, error }));
    }
    return {
      write: (text: Uint8Array | string) => child.stdin.write(text),
      end: () => child.stdin.end(),
      kill,
    };
  }

  const program = await attachProgram(log, attach, {
    onStdout: framingWatch(log),
    onStderr: (line) => log.observer.stderr?.(line),
  });
  let exitsByItself: Promise<boolean> | undefined;
  function closeStdin(): Promise<boolean> {
    program.end();
    exitsByItself ??= within(EXIT_MS, ended.value).then(Boolean);
    return exitsByItself;
  }
  async function close(): Promise<void> {
    // The order that the specification gives: stdin, then SIGTERM, then SIGKILL.
    if (!(await closeStdin()) && process.platform !== "win32") {
      child.kill("SIGTERM");
      await within(DRAIN_MS, ended.value);
    }
    stop();
    forget();
  }
  return Object.assign(program, { closeStdin, close });
}

/** A server whose process someone else starts and owns, such as a check in its sandbox. */
export interface RelayedTarget {
  start(events: ProcessEvents): Promise<ProcessHandle>;
}

export async function relayStdio(log: Log, target: RelayedTarget): Promise<Stdio> {
  const admit = log.byteFilter();
  const start = (events: ProcessEvents) =>
    target.start({ ...events, stdout: (chunk) => admit(chunk) && events.stdout(chunk) });
  const program = await attachProgram(log, start, { onStdout: framingWatch(log) });
  async function closeStdin(): Promise<boolean> {
    await program.end();
    return Boolean(await within(EXIT_MS, program.exited()));
  }
  async function close(): Promise<void> {
    if (!(await closeStdin())) await program.kill("SIGKILL");
  }
  return Object.assign(program, { closeStdin, close });
}

/** Knows the two ways of framing under which no line is a message, so that nobody waits for one. */
function framingWatch(log: Log): (line: string) => void {
  let fragments: string[] = [];
  let start = 0;
  return (line) => {
    if (/^content-length: *\d+$/i.test(line)) {
      const message = `The server writes a Content-Length header. ${CONTENT_LENGTH_ADVICE}`;
      return log.stopReading(log.position - 1, contentLengthFraming, message);
    }
    if (line === "{") [fragments, start] = [[], log.position - 1];
    if (line === "{" || (fragments.length > 0 && fragments.length < MAX_FRAGMENTS))
      fragments.push(line);
    if (line === "}" && parseJson(fragments.splice(0).join("\n"))?.jsonrpc) {
      const message =
        "One message is spread over several lines, so a client sees only fragments. Write it without indentation.";
      log.stopReading(start, prettyPrintedJson, message);
    }
  };
}
