import type { ChildProcess } from "node:child_process";
import { clientMethods } from "../../../grader/rig/harness/client.ts";
import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import type { JsonObject, Message } from "../../01-json-rpc/messages.ts";
import { Client } from "../../03-client/client.ts";
import { Peer } from "../../03-client/peer.ts";
import { frame, LineReader } from "../framing.ts";
import { type ServerCommand, SubprocessTransport } from "../stdio-client.ts";

/** A Buffer does as well as its text, both for a stream and for `JSON.parse`. */
const decoded = (value: unknown) => (Buffer.isBuffer(value) ? value.toString() : value);

export function framed(message: object): unknown {
  return decoded(frame(message as Message));
}

/** What one reader makes of each chunk in turn. */
export function readLines(chunks: Uint8Array[]): unknown[] {
  const reader = new LineReader();
  const pushed = chunks.map((chunk) => reader.push(Buffer.from(chunk)));
  return pushed.map((lines) => (Array.isArray(lines) ? lines.map(decoded) : lines));
}

export function launch(command: ServerCommand) {
  const { clock, advance } = fakeClock();
  const transport = new SubprocessTransport(command, clock);
  const peer = new Peer(transport);
  const identity = { info: { name: "student", version: "1.0.0" }, capabilities: {} };
  return {
    ...clientMethods(new Client(peer, identity)),
    request: (method: string, params?: JsonObject) => peer.request(method, params),
    advance,
    /** Closes, and says whether the process was still there when `close` resolved. */
    async closeAndLook(): Promise<boolean> {
      await peer.close();
      const child: ChildProcess | undefined = Reflect.get(transport, "child");
      return child?.exitCode === null && child.signalCode === null;
    },
  };
}
