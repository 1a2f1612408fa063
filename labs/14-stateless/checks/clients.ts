// The grader's side of the student's client: it plays the server.

import {
  ALL_FEATURES,
  connector,
  discoverResult,
  META,
  passTime,
  someIdentity,
  someInitializeResult,
  type Tester,
  textOf,
  VERSIONS,
  type Wire,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { freshResult } from "./service.ts";

export const PROBE_MS = 10_000;

export type Host = Awaited<ReturnType<typeof newHost>>;
type Identity = ReturnType<typeof someIdentity>;

/** The `_meta` that every request of this client has to carry. */
export function metaFor({ info, capabilities }: Identity) {
  return {
    [META.protocolVersion]: VERSIONS.modern,
    [META.clientCapabilities]: capabilities,
    [META.clientInfo]: info,
  };
}

export const discovered = (fields?: object) => discoverResult(ALL_FEATURES, fields);

/** Waits for the client's `initialize` to return what it has learned of the server. */
export async function learns(t: Tester, opening: Promise<unknown>, server: object): Promise<void> {
  const known = await t.until(opening, "initialize to return");
  t.match(known, server, "What the client knows of the server");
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
  const result = { ...freshResult(t, method), ...fields };
  wire.reply(request, result);
  t.match(await t.until(call, `${method} to return`), result, "What the caller got");
  return request;
}

/** Plays a legacy server's handshake, and checks that the client is of that era from then on. */
export async function shakesHands(
  t: Tester,
  wire: Wire,
  client: { callTool(name: string): Promise<unknown> },
  opening: Promise<unknown>,
): Promise<void> {
  const noVersion = { [META.protocolVersion]: undefined };
  const initialize = await wire.expect("initialize");
  t.match(wire.all({ method: "server/discover" }), [{}], "The list of probes");
  t.match(initialize.params?._meta ?? {}, noVersion, "The _meta of initialize");
  const result = someInitializeResult(t, ALL_FEATURES);
  wire.reply(initialize, result);
  await learns(t, opening, { protocolVersion: VERSIONS.legacy, info: result.serverInfo });
  const request = await answers(t, wire, "tools/call", client.callTool(t.random.name()));
  t.match(request.params?._meta ?? {}, noVersion, "For a legacy server, a request's _meta");
}

/** Checks what `greet` does when its probe fails with each of these codes or statuses. */
export async function greetsAfter(
  t: Tester,
  kind: Harness.ProbeFailure["kind"],
  numbers: number[],
  step: "send initialize" | "throw that failure",
): Promise<void> {
  const failures = numbers.map((number) => ({ kind, number }));
  const steps = await t.harness<typeof Harness>().greetingsAfter(failures, someIdentity(t));
  for (const [at, number] of numbers.entries()) {
    const failure = {
      RpcError: `an RpcError of the code ${number}`,
      HttpFailure: `an HttpFailure of the status ${number}`,
      Error: "a plain Error, as on a dead connection",
    }[kind];
    const wrong = `When the probe fails with ${failure}, greet should ${step}, and not ${textOf(steps?.[at])}.`;
    t.assert(steps?.[at] === step, wrong);
  }
}

export async function newHost(t: Tester) {
  const remote = await t.harness<typeof Harness>().createHost();
  const connect = connector(t, "client", (receive, identity?: Identity) =>
    remote.overPipe(receive, identity ?? someIdentity(t)),
  );

  /** A client that has said nothing yet. */
  async function newClient(identity?: Identity) {
    const wire = await connect(identity);
    return { wire, client: wire.remote };
  }

  return {
    remote,
    newClient,
    /** A client that has found a modern server. */
    async modernClient(identity?: Identity) {
      const { wire, client } = await newClient(identity);
      wire.on("server/discover", () => discovered());
      await t.transcript.routine(() => t.until(client.initialize(), "initialize to return"));
      return { wire, client };
    },
    wait: (ms: number) => passTime(t, remote, ms),
  };
}
