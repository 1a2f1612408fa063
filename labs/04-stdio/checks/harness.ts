import { fakeClock } from "../../../grader/run/child/fake-clock.ts";
import type { JsonObject, Message } from "../../01-json-rpc/messages.ts";
import { clientApi } from "../../03-client/checks/harness.ts";
import { Client } from "../../03-client/client.ts";
import { Peer } from "../../03-client/peer.ts";
import { frame, LineReader } from "../framing.ts";
import { type ServerCommand, SubprocessTransport } from "../stdio-client.ts";

export function framed(message: object): string {
  return frame(message as Message);
}

/** What one reader makes of each chunk in turn. */
export function readLines(chunks: Uint8Array[]): string[][] {
  const reader = new LineReader();
  return chunks.map((chunk) => reader.push(Buffer.from(chunk)));
}

export function launch(command: ServerCommand) {
  const { clock, advance } = fakeClock();
  const peer = new Peer(new SubprocessTransport(command, clock));
  const identity = { info: { name: "student", version: "1.0.0" }, capabilities: {} };
  return {
    ...clientApi(new Client(peer, identity)),
    request: (method: string, params?: JsonObject) => peer.request(method, params),
    advance,
  };
}
