// Ways to reach the student's server, and the official clients that go there.

import {
  type Era,
  fetchIn,
  type Json,
  sdkTransport,
  startProgram,
  type Tester,
  VERSIONS,
} from "../../../grader/author.ts";
import { readBody } from "../../../grader/engine/converse/bodies.ts";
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

export async function stdioServer(t: Tester, seeds: Seeds) {
  return (await startProgram(t, "server", { args: [JSON.stringify(seeds)] })).wire;
}

export async function httpServer(t: Tester, seeds: Seeds): Promise<string> {
  const { url, close } = await t.harness<typeof Harness>().serve(seeds);
  t.cleanUp(close);
  return url;
}

/** Starts the student's server, and connects an official client that can fill in a form. */
export async function officialClient(
  t: Tester,
  peer: Peer,
  transport: Transport,
  seeds: Seeds,
  fillForm: (request: Json) => Json,
) {
  const target = await (transport === "stdio" ? stdioServer(t, seeds) : httpServer(t, seeds));
  const { client, HttpTransport } = await t.graderWork(loadClient(peer, fillForm));
  t.cleanUp(() => client.close());
  const way =
    typeof target === "string"
      ? new HttpTransport(new URL(target), { fetch: recordedFetch(t) })
      : sdkTransport(target);
  await t.blame(client.connect(way), `The ${peer.sdk} client's connect`);
  return client;
}

/** The two SDKs' clients differ in their types, and hardly in their use. */
async function loadClient({ sdk, era }: Peer, fillForm: (request: Json) => Json): Promise<Json> {
  const capabilities = { elicitation: {} };
  if (sdk === "1.x") {
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
    const http = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    const { ElicitRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");
    const client = new Client(INFO, { capabilities });
    client.setRequestHandler(ElicitRequestSchema, fillForm);
    return { client, HttpTransport: http.StreamableHTTPClientTransport };
  }
  const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  const mode = era === "modern" ? { pin: VERSIONS.modern } : "legacy";
  const client = new Client(INFO, { capabilities, versionNegotiation: { mode } });
  client.setRequestHandler("elicitation/create", fillForm);
  return { client, HttpTransport: StreamableHTTPClientTransport };
}

/** A fetch whose bodies are recorded and judged on their way to an official client. */
function recordedFetch(t: Tester) {
  const wire = t.wire("server");
  return async (url: string | URL, init?: RequestInit): Promise<Response> => {
    if (typeof init?.body === "string") wire.sent(init.body);
    const reply = await fetchIn(t)(url, init);
    // An HTTP error need not hold a message, and the client reports it anyway.
    if (reply.ok) readBody(reply.clone(), wire.receive).catch(() => {});
    return reply;
  };
}
