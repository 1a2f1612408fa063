import type { ChildProcess } from "node:child_process";
import { constants } from "node:os";
import { clientMethods } from "../../../grader/rig/harness/client.ts";
import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import type { JsonObject } from "../../01-json-rpc/messages.ts";
import { Client } from "../../03-client/client.ts";
import { Peer } from "../../03-client/peer.ts";
import { type ServerCommand, SubprocessTransport } from "../stdio-client.ts";

type Signal = NodeJS.Signals | number;

const killers = new Map<number | undefined, (signal?: Signal) => boolean>();
const killByPid = process.kill.bind(process);
process.kill = (pid, signal) => {
  const kill = killers.get(pid);
  if (!kill) return killByPid(pid, signal);
  kill(signal as Signal);
  return true;
};

/**
 * Lists the signals that the process is sent, and delivers only SIGKILL. That is a process which
 * ignores the others, on every platform: on Windows a real SIGTERM would end it.
 */
function interceptSignals(child: ChildProcess): string[] {
  const signals: string[] = [];
  const kill = child.kill.bind(child);
  const intercept = (signal: Signal = "SIGTERM") => {
    if (child.exitCode !== null || child.signalCode !== null) return false;
    if (signal === 0) return true;
    const numbered = Object.entries(constants.signals).find(([, number]) => number === signal);
    const name = numbered?.[0] ?? String(signal);
    signals.push(name);
    return name === "SIGKILL" ? kill(name) : Reflect.set(child, "killed", true);
  };
  child.kill = intercept;
  killers.set(child.pid, intercept);
  child.on("exit", () => killers.delete(child.pid));
  return signals;
}

/** This process's environment with one more variable. `hostOnly` is then set in this process alone. */
export function environmentWith(name: string, value: string, hostOnly: string) {
  const env = { ...process.env, [name]: value };
  process.env[hostOnly] = value;
  return env;
}

export function launch(command: ServerCommand) {
  const { clock, advance } = fakeClock();
  const transport = new SubprocessTransport(command, clock);
  const child: ChildProcess = Reflect.get(transport, "child");
  const signals = interceptSignals(child);
  const ended = new Promise<void>((resolve) => child.on("close", () => resolve()));

  let timesClosed = 0;
  const peer = new Peer({
    start: (receiver) =>
      transport.start({
        message: (message) => receiver.message(message),
        closed(reason) {
          timesClosed++;
          receiver.closed(reason);
        },
      }),
    send: (message) => transport.send(message),
    close: () => transport.close(),
  });
  const notifications: unknown[] = [];
  peer.watch((notification) => notifications.push(notification));
  const identity = { info: { name: "student", version: "1.0.0" }, capabilities: {} };

  return {
    ...clientMethods(new Client(peer, identity)),
    request: (method: string, params?: JsonObject) => peer.request(method, params),
    notify: (method: string) => peer.notify(method),
    advance,
    ended: () => ended,
    state: () => ({
      signals,
      notifications,
      timesClosed,
      hasEndedInput: !child.stdin?.writable,
      unreadLog: child.stderr?.readableLength ?? 0,
    }),
    /** From now on, output is read only after the process has exited, as on a busy machine. */
    readLate(): void {
      const hold = () => {};
      child.stdout?.on("readable", hold);
      child.on("exit", () => setImmediate(() => child.stdout?.off("readable", hold)));
    },
    /** Starts to close, right behind a last notification if one is named. */
    startClosing(lastMethod?: string) {
      if (lastMethod) peer.notify(lastMethod).catch(() => {});
      let state = "waiting";
      void peer.close().then(() => {
        const isRunning = child.pid && child.exitCode === null && child.signalCode === null;
        state = isRunning ? "early" : "closed";
      });
      return { state: () => state };
    },
  };
}
