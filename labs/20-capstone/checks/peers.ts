// The official SDKs that take part, and the student's server on each transport.

import {
  clip,
  type Era,
  type HttpClient,
  httpClient,
  RemoteError,
  startProgram,
  type Tester,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import type { Seeds } from "./sample-app.ts";

export type Transport = "stdio" | "HTTP";

/** An official SDK, speaking one era. */
export interface Peer {
  sdk: "1.x" | "2.x";
  era: Era;
}

export const PEERS: Peer[] = [
  { sdk: "1.x", era: "legacy" },
  { sdk: "2.x", era: "legacy" },
  { sdk: "2.x", era: "modern" },
];

export const INFO = { name: "official", version: "1.0.0" };

export function peerId({ sdk, era }: Peer, transport: Transport): string {
  return `${transport.toLowerCase()}-sdk${sdk.charAt(0)}-${era}`;
}

export function newSeeds(t: Tester): Seeds {
  return { word: t.random.name(), ttlMs: t.random.int(1000, 9000) };
}

/** The result with which the sample application says this. */
export function said({ word }: Seeds, text: string) {
  return { content: [{ type: "text", text: `${word}: ${text}` }] };
}

/**
 * Waits for a call into the student's client. An error that an earlier lab throws on purpose means
 * that a wrapper is missing, so the failure is not placed at that throw.
 */
export function returned<T>(t: Tester, call: Promise<T>, what: string): Promise<T> {
  const outcome = call.catch((error) => {
    const isOnPurpose =
      error instanceof RemoteError && ["Error", "HttpFailure"].includes(error.name);
    if (!isOnPurpose) throw error;
    return t.fail(`${what} failed: ${clip(error.message, 300)}.`);
  });
  return t.until(outcome, `${what} to return`);
}

export async function stdioServer(t: Tester, seeds: Seeds) {
  return (await startProgram(t, "server", { args: [JSON.stringify(seeds)] })).wire;
}

/** Starts one more instance, and returns a client of it. */
export async function httpServer(t: Tester, seeds: Seeds): Promise<HttpClient> {
  const { url, close } = await t.harness<typeof Harness>().serve(seeds);
  t.cleanUp(close);
  return httpClient(t, url);
}
