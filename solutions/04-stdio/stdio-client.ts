import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import type { Message } from "../01-json-rpc/messages.ts";
import type { Receiver, Transport } from "../03-client/links.ts";
import { type Clock, systemClock, within } from "./clock.ts";
import { readMessages, writeMessage } from "./streams.ts";

/** How long a server gets to exit, at each step of the shutdown. */
const PATIENCE_MS = 2000;

export interface ServerCommand {
  command: string;
  args?: string[];
  /** The whole environment of the server. Absent: this process's. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

/** Starts a server as a subprocess, and talks to it through its stdin and stdout. */
export class SubprocessTransport implements Transport {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly clock: Clock;
  /** Resolves, with the reason, once the process has ended or has failed to start. */
  private readonly gone: Promise<Error>;

  constructor({ command, args = [], env, cwd }: ServerCommand, clock: Clock = systemClock) {
    this.clock = clock;
    // stderr is the server's log. Left in a pipe that nobody reads, it would fill up and block.
    this.child = spawn(command, args, { env, cwd, stdio: ["pipe", "pipe", "inherit"] });
    // Writing to a dead server also fails the `send`, so this event can be ignored.
    this.child.stdin.on("error", () => {});
    this.gone = new Promise((resolve) => {
      this.child.on("error", resolve);
      // Unlike "exit", "close" waits for the last output to be read.
      this.child.on("close", (status, signal) => {
        resolve(new Error(`The server ended with ${signal ?? `status ${status}`}`));
      });
    });
    // A process that the server started may outlive it and hold stdout open, which delays "close".
    this.child.on("exit", async () => {
      if (!(await within(clock, PATIENCE_MS, this.gone))) this.child.stdout.destroy();
    });
  }

  start(receiver: Receiver): void {
    // #region TODO 6: Give the receiver the messages from the child, and tell it when the child is gone.
    // It needs the reason (`this.gone`) for the calls that are pending. A line that is not a
    // message is skipped, and gets no reply.
    readMessages(
      this.child.stdout,
      (message) => receiver.message(message),
      () => console.error("Skipped a line on the server's stdout that is not a message"),
    );
    void this.gone.then((reason) => receiver.closed(reason));
    // #endregion
  }

  async send(message: Message): Promise<void> {
    try {
      await this.write(message);
    } catch (error) {
      if (this.child.stdin.writable) throw error;
      // A write to a dying server says only EPIPE. How the server ended is more useful.
      throw (await within(this.clock, PATIENCE_MS, this.gone)) ? await this.gone : error;
    }
  }

  private write(message: Message): Promise<void> {
    // #region TODO 6: Send the message to the child. The caller must learn if the write fails.
    return writeMessage(this.child.stdin, message);
    // #endregion
  }

  async close(): Promise<void> {
    // #region TODO 7: Shut the server down, with no more force than it needs.
    // The brief has the three steps. Before each signal, the server gets PATIENCE_MS on
    // `this.clock` to exit. Resolve when the process is gone, and no earlier.
    this.child.stdin.end();
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      if (await within(this.clock, PATIENCE_MS, this.gone)) return;
      this.child.kill(signal);
    }
    await this.gone;
    // #endregion
  }
}
