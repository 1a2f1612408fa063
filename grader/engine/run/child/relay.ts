// Sockets and processes are opened here, inside the sandbox, and their bytes are relayed over the
// control channel. So the grader needs no port, and a confined child needs no network.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { killTree } from "../kill-tree.ts";
import { forgetDialled, trackDialled } from "./dialled.ts";

/** One direction of a byte stream. */
export interface Sink {
  write(chunk: Uint8Array): unknown;
  end(): unknown;
  destroy(): unknown;
}

export interface Launch {
  command: string;
  args: string[];
  cwd?: string;
  env?: Record<string, string>;
}

/** With `shell`, the command is a whole line that a person typed, for their system's shell. */
export type Command = Launch & { shell?: boolean };

export interface Exit {
  status: number | null;
  signal: string | null;
  /** Why it could not start. */
  error?: string;
}

export interface ProcessEvents {
  stdout(chunk: Uint8Array): unknown;
  stderr(chunk: Uint8Array): unknown;
  exit(exit: Exit): unknown;
}

const cleanUps: (() => void)[] = [];

export function closeRelays(): void {
  for (const cleanUp of cleanUps.splice(0)) cleanUp();
  forgetDialled();
}

/** Listens on a free loopback port. `accept` trades the sinks of each new connection. */
export async function listen(accept: (toSocket: Sink) => Sink | Promise<Sink>): Promise<number> {
  const server = createServer(async (socket) => pump(socket, await accept(sinkOf(socket))));
  cleanUps.push(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

export function dial(port: number, fromSocket: Sink): Sink {
  const socket = connect(port, "127.0.0.1");
  trackDialled(socket);
  pump(socket, fromSocket);
  return sinkOf(socket);
}

function sinkOf(socket: Socket): Sink {
  socket.setNoDelay().on("error", () => {});
  cleanUps.push(() => socket.destroy());
  return {
    write: (chunk) => void socket.write(chunk),
    end: () => void socket.end(),
    destroy: () => void socket.destroy(),
  };
}

function pump(socket: Socket, sink: Sink): void {
  socket.on("data", (chunk) => sink.write(chunk));
  socket.on("close", () => sink.destroy());
}

/** The process is killed by the function that it adds to `endings`. */
export function launch(
  { command, args, cwd, env, shell }: Command,
  events: ProcessEvents,
  endings = cleanUps,
) {
  const child = spawn(command, args, { cwd, shell, env: { ...process.env, ...env } });
  // On Windows a signal ends only cmd.exe, and then nothing can find the server that it started.
  const kill = (signal: NodeJS.Signals) =>
    shell && process.platform === "win32" ? killTree(child) : void child.kill(signal);
  endings.push(() => kill("SIGKILL"));
  child.stdin.on("error", () => {});
  child.stdout.on("data", (chunk) => events.stdout(chunk));
  child.stderr.on("data", (chunk) => events.stderr(chunk));
  // A process that could not start closes too, with the number of its error as the status.
  let error: string | undefined;
  child.on("error", ({ code, message }: NodeJS.ErrnoException) => {
    error = code === "ENOENT" ? `there is no program ${JSON.stringify(command)}` : message;
  });
  child.on("close", (status, signal) =>
    events.exit(error ? { status: null, signal, error } : { status, signal }),
  );
  return {
    write: (chunk: Uint8Array | string) => void child.stdin.write(chunk),
    end: () => void child.stdin.end(),
    kill,
  };
}
