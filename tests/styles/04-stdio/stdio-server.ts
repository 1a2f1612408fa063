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
      readMessages(
        stdin,
        (message) => receiver.message(message),
        (reply) => void writeMessage(stdout, reply).catch(() => {}),
      );
      stdin.once("end", () => receiver.closed());
    },
    send: (message) => writeMessage(stdout, message),
    close: async () => void stdin.destroy(),
  };
}

/** Call this first in a server's main file: stdout is the wire, and one stray line corrupts it. */
export function protectStdout(): void {
  const { log, info, debug } = new Console(process.stderr);
  Object.assign(console, { log, info, debug });
}

async function finish(serving: Serving, clock: Clock): Promise<void> {
  if (!(await within(clock, GRACE_MS, serving.answered()))) console.error("leaving work undone");
  process.exit(0);
}
