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
  // Writing to a client that has gone also fails the `send`, which is report enough.
  stdout.on("error", () => {});
  return {
    start(receiver) {
      // TODO 3: Read messages from stdin, and answer a bad line on stdout.
      // When stdin ends, tell the receiver that it is closed.
      throw new Error("TODO 3");
    },
    send: (message) => writeMessage(stdout, message),
    close: async () => void stdin.destroy(),
  };
}

/** Call this first in a server's main file: stdout is the wire, and one stray line corrupts it. */
export function protectStdout(): void {
  // TODO 4: From now on, make `console.log`, `.info` and `.debug` write to stderr.
  // That covers code that you did not write, which may import this same object from
  // "node:console". So change the object, and do not replace it.
  // `new Console(stream)` makes a whole console, whose methods you can copy.
  throw new Error("TODO 4");
}

async function finish(serving: Serving, clock: Clock): Promise<void> {
  // TODO 5: The client has closed stdin, which is how it says goodbye.
  // Give unanswered requests up to GRACE_MS on the clock (`within`), then exit with status 0.
  // Exit by hand: a timer or socket that some tool left open would keep the process alive.
  throw new Error("TODO 5");
}
