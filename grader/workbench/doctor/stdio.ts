// Starts the server as a host would, and watches its framing.

import { onExit } from "signal-exit";
import which from "which";
import { deferred } from "../../engine/converse/deferred.ts";
import { attachProgram } from "../../engine/converse/program.ts";
import type { Wire } from "../../engine/converse/wire.ts";
import type { Exit, Launch, ProcessEvents } from "../../engine/run/child/relay.ts";
import { killTree } from "../../engine/run/kill-tree.ts";
import { parseJson, show } from "../../engine/wire/json.ts";
import { type Chart, Halt } from "./chart.ts";
import { within } from "./waiting.ts";

const KEPT_STDERR = 2000;
const MAX_FRAGMENTS = 5000;
const EXIT_MS = 1500;
/** For the last output of a process whose children hold its pipes open. */
const DRAIN_MS = 200;
const NEWLINE = 0x0a;

export const CONTENT_LENGTH_ADVICE =
  "That is how LSP frames messages. In MCP each is one line, with no header.";

export interface StdioTarget extends Launch {
  /** `env` is all of its environment. */
  bareEnv?: boolean;
}

export interface Stdio {
  wire: Wire;
  write(text: string): unknown;
  /** Closes stdin, and says whether the server then exited by itself. */
  hangUp(): Promise<boolean>;
  close(): Promise<void>;
  /** How the process ended, once it has. */
  exit?: Exit;
  /** The end of what it wrote to stderr. */
  stderr: string;
  /** Its output so far stops in the middle of a line. */
  inMidLine: boolean;
}

export async function startStdio(chart: Chart, target: StdioTarget): Promise<Stdio> {
  const { command, args, cwd, env, bareEnv } = target;
  const { execa } = await import("execa");
  const seen: Pick<Stdio, "exit" | "stderr" | "inMidLine"> = { stderr: "", inMidLine: false };
  const ended = deferred<true>();
  const child = execa(command, args, {
    cwd,
    env,
    extendEnv: !bareEnv,
    buffer: false,
    encoding: "buffer",
    reject: false,
    // In a group of its own, a launcher such as npx can be ended together with the real server.
    detached: process.platform !== "win32",
  });
  const kill = () => void (child.pid && killTree(child.pid));
  const forget = onExit(kill);
  const stop = () => {
    kill();
    child.stdout.destroy();
    child.stderr.destroy();
  };
  chart.aborted.catch(stop);

  function attach(events: ProcessEvents) {
    const admit = chart.meter();
    child.stdin.on("error", () => {});
    child.stdout.on("data", (chunk: Buffer) => {
      seen.inMidLine = chunk.at(-1) !== NEWLINE;
      if (admit(chunk)) events.stdout(chunk);
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      seen.stderr = (seen.stderr + text).slice(-KEPT_STDERR);
    });
    const finish = async (exit: Exit) => {
      seen.exit = exit;
      await events.exit(exit);
      ended.put(true);
    };
    child.on("exit", (status, signal) =>
      within(DRAIN_MS, child).then(() => finish({ status, signal })),
    );
    if (child.pid === undefined) {
      child.then(({ code }) =>
        finish({ status: null, signal: null, error: whyNotStarted(command, code) }),
      );
    }
    return {
      write: (text: Uint8Array | string) => child.stdin.write(text),
      end: () => child.stdin.end(),
      kill,
    };
  }

  const { wire, write, end } = await attachProgram(chart, attach, {
    onStdout: framingWatch(chart),
  });
  let hangingUp: Promise<boolean> | undefined;
  function hangUp(): Promise<boolean> {
    end();
    hangingUp ??= within(EXIT_MS, ended.value).then(Boolean);
    return hangingUp;
  }
  async function close(): Promise<void> {
    // The order that the specification gives: stdin, then SIGTERM, then SIGKILL.
    if (!(await hangUp()) && process.platform !== "win32") {
      child.kill("SIGTERM");
      await within(DRAIN_MS, ended.value);
    }
    stop();
    forget();
  }
  return Object.assign(seen, { wire, write, hangUp, close });
}

function whyNotStarted(command: string, code?: string): string {
  if (code === "EACCES") return `${show(command)} is not executable`;
  if (code !== "ENOENT") return `starting ${show(command)} failed with ${code}`;
  if (which.sync(command, { nothrow: true }))
    return `the interpreter or the working folder of ${show(command)} is missing`;
  const advice = /\s/.test(command) ? ". Give the command and each argument as separate words" : "";
  return `there is no command ${show(command)}${advice}`;
}

/** Knows the two ways of framing under which no line is a message, so that nobody waits for one. */
function framingWatch(chart: Chart): (line: string) => void {
  let fragments: string[] = [];
  let start = 0;
  return (line) => {
    if (/^content-length: *\d+$/i.test(line)) {
      const message = `The server writes a Content-Length header. ${CONTENT_LENGTH_ADVICE}`;
      return chart.garbled(chart.position - 1, new Halt("content-length-framing", message));
    }
    if (line === "{") [fragments, start] = [[], chart.position - 1];
    if (line === "{" || (fragments.length > 0 && fragments.length < MAX_FRAGMENTS))
      fragments.push(line);
    if (line === "}" && parseJson(fragments.splice(0).join("\n"))?.jsonrpc) {
      const message =
        "One message is spread over several lines, so a client sees only fragments. Write it without indentation.";
      chart.garbled(start, new Halt("pretty-printed-json", message));
    }
  };
}
