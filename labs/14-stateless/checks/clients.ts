// The grader's side of the student's client: it plays the server.

import { type Json, META, type Tester, VERSIONS, type Wire } from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { EVERYTHING, freshResult } from "./service.ts";

export function newIdentity(t: Tester) {
  const info = { name: t.random.name(), version: `${t.random.int(1, 99)}.0.0` };
  return { info, capabilities: { experimental: { [t.random.name()]: {} } } };
}

export function stampOf({ info, capabilities }: ReturnType<typeof newIdentity>) {
  return {
    [META.protocolVersion]: VERSIONS.modern,
    [META.clientCapabilities]: capabilities,
    [META.clientInfo]: info,
  };
}

export function discovered(fields: object = {}) {
  const about = { supportedVersions: [VERSIONS.modern], capabilities: EVERYTHING };
  return { resultType: "complete", ttlMs: 0, cacheScope: "private", ...about, ...fields };
}

export function initialized(t: Tester) {
  const serverInfo = { name: t.random.name(), version: "1" };
  return { protocolVersion: VERSIONS.legacy, capabilities: EVERYTHING, serverInfo };
}

/** Answers the next such request with a fresh result, and checks that the caller gets that. */
export async function answers(
  t: Tester,
  wire: Wire,
  method: string,
  call: Promise<unknown>,
  fields: object = {},
) {
  const request = await wire.expect(method);
  const result: Json = { ...freshResult(t, method), ...fields };
  wire.reply(request, result);
  t.match(await t.until(call, `${method} to return`), result, "What the caller got");
  return { request, result };
}

export async function newHost(t: Tester) {
  const remote = await t.harness<typeof Harness>().createHost();
  let clients = 0;

  /** A client that has said nothing yet. */
  async function stranger() {
    const identity = newIdentity(t);
    const wire = t.wire("client", { name: clients++ > 0 ? `client ${clients}` : undefined });
    const client = await remote.overPipe(wire.receive, identity);
    return { identity, client, wire: wire.connect(client.deliver) };
  }

  return {
    remote,
    stranger,
    /** A client that has found a modern server. */
    async modernClient() {
      const met = await stranger();
      met.wire.on("server/discover", () => discovered());
      await t.transcript.routine(() => t.until(met.client.initialize(), "initialize to return"));
      return met;
    },
    async wait(ms: number): Promise<void> {
      await t.settle();
      t.note(`${ms} ms pass`);
      await remote.advance(ms);
    },
  };
}
