import { Console } from "node:console";
import type { Accept } from "../02-server/seams.ts";
import type { Transport } from "../03-client/links.ts";
import { type Serving, serve } from "../03-client/serve.ts";
import { type Clock, systemClock, within } from "./clock.ts";
import { readMessages, writeMessage } from "./streams.ts";

/** How long calls that are still running get to finish, once the input has ended. */
const GRACE_MS = 500;

/** Serves one client on this process's stdin and stdout, and ends the process afterwards. */
export async function serveStdio(accept: Accept, clock: Clock = systemClock): Promise<void> {
  const serving = serve(accept, stdioTransport());
  await serving.inputEnded;
  await finish(serving, clock);
}

function stdioTransport(): Transport {
  const { stdin, stdout } = process;
  // Writing to a client that has gone also fails the `send`, so this event can be ignored.
  stdout.on("error", () => {});
  return {
    start(receiver) {
      // TODO 3: Give the receiver the messages on stdin, and tell it when stdin ends.
      // The client gets a refusal for each bad line. streams.ts has the reading and the writing.
      throw new Error("TODO 3");
    },
    send: (message) => writeMessage(stdout, message),
    close: async () => void stdin.destroy(),
  };
}

/** Call this first in a server's main file: stdout is for messages, and any other line corrupts it. */
export function protectStdout(): void {
  // TODO 4: From now on, make `console.log`, `.info` and `.debug` write to stderr.
  // That must also hold in code that you did not write, such as a library that imports the console
  // from "node:console". `Console` is imported for you.
  throw new Error("TODO 4");
}

async function finish(serving: Serving, clock: Clock): Promise<void> {
  // TODO 5: The client has closed stdin, so end the process with status 0.
  // Requests that are still running get up to GRACE_MS on `clock` to be answered. The process must
  // end whatever the tools have left open. `within` is given, in clock.ts.
  throw new Error("TODO 5");
}
