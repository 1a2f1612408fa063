import {
  anyString,
  brief,
  type Check,
  inAnyOrder,
  type Json,
  listOf,
  sdkTransport,
  type Tester,
  VERSIONS,
} from "../../../grader/author.ts";
import {
  httpServer,
  INFO,
  newSeeds,
  PEERS,
  type Peer,
  peerId,
  said,
  stdioServer,
  type Transport,
} from "./peers.ts";
import type { Seeds } from "./sample-app.ts";

const TOOLS = ["echo", "greet", "hold", "job", "peek", "report", "route", "touch"];

type Method = "listTools" | "callTool" | "readResource" | "getPrompt" | "complete";

/** The two SDKs' clients differ in their types, and hardly in their use. */
type OfficialClient = Record<Method | "connect" | "close", (given?: object) => Promise<Json>>;

/** A client that fills in every form with this name. */
async function loadClient({ sdk, era }: Peer, name: string) {
  const capabilities = { elicitation: {} };
  const fillForm = () => ({ action: "accept" as const, content: { name } });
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

/** Starts the student's server, and connects an official client to it. */
async function connect(t: Tester, peer: Peer, transport: Transport, seeds: Seeds, name: string) {
  const server = await (transport === "stdio" ? stdioServer(t, seeds) : httpServer(t, seeds));
  const loaded = await t.graderWork(loadClient(peer, name));
  // What either SDK returns is the student's data, and is matched like any other.
  const client = loaded.client as unknown as OfficialClient;
  t.cleanUp(() => client.close());
  const sdkEnd =
    "url" in server
      ? new loaded.HttpTransport(server.url, { fetch: server.recordedFetch })
      : sdkTransport(server);
  await t.blame(client.connect(sdkEnd), `The ${peer.sdk} client's connect`);
  return client;
}

async function allTools(t: Tester, client: OfficialClient): Promise<string[]> {
  const names: string[] = [];
  let cursor: Json;
  do {
    const page = await t.blame(client.listTools(cursor ? { cursor } : undefined), "Its listTools");
    const { tools } = t.match(page, { tools: listOf({ name: anyString }) }, "The page");
    names.push(...tools.map(({ name }) => name));
    cursor = page?.nextCursor;
  } while (cursor && names.length <= TOOLS.length);
  return names;
}

export function officialClients(transport: Transport): Check[] {
  return PEERS.map((peer) => ({
    id: `server-${peerId(peer, transport)}`,
    title: `The ${peer.sdk} client uses your server over ${transport}, on ${VERSIONS[peer.era]}`,
    category: "transport",
    points: 4,
    about: transport === "stdio" ? "1 assemble" : "2",
    rule: brief(
      "An official client can list, call, read, get a prompt, complete, and answer a form.",
    ),
    nudge:
      "Each step of this exchange belongs to one wrapper. Which one is missing, or unfinished?",
    outline:
      transport === "stdio"
        ? "In `assemble`, wrap `server` in `withTasks`, `withRoundTrips`, `withPages`, " +
          "`withCompletion` and last `withUpdates`, which adds a method. `acceptEveryone` is " +
          "`withCancellation(bothEras({ legacy, modern }))`. `acceptLegacy` is " +
          "`withAsking(acceptSessions(withDeclaredOnly(service)), longCallLink)`. `acceptModern` " +
          "is `guardTaskNews(acceptStateless(service, hints))`."
        : "Return `bothErasEndpoint({ legacy, modern })`. `legacy` is " +
          "`sessionEndpoint(withCancellation(acceptLegacy(service)))`. `modern` is " +
          "`statelessEndpoint(acceptModern(service, hints), findTool)`, where `findTool` looks a " +
          "name up in `server.tools.list().tools`.",
    async run(t) {
      const [seeds, text, name] = [newSeeds(t), t.random.name(), t.random.name()];
      const client = await connect(t, peer, transport, seeds, name);
      async function gets(method: Method, params: object, expected: object): Promise<void> {
        const result = await t.blame(client[method](params), `Its ${method}`);
        t.match(result, expected, `What its ${method} got`);
      }
      const [echo, region] = [{ text: `${seeds.word}: ${text}` }, `${text} é`];

      t.match(await allTools(t, client), inAnyOrder(TOOLS), "The list of tools");
      await gets("callTool", { name: "echo", arguments: { text } }, said(seeds, text));
      await gets("callTool", { name: "route", arguments: { region } }, said(seeds, region));
      await gets("callTool", { name: "greet", arguments: {} }, said(seeds, `Hello ${name}`));
      await gets("readResource", { uri: `notes://${text}` }, { contents: [echo] });
      const prompt = { name: "ask", arguments: { topic: text } };
      await gets("getPrompt", prompt, { messages: [{ content: echo }] });
      const ref = { type: "ref/prompt", name: "ask" };
      const argument = { name: "topic", value: text };
      await gets("complete", { ref, argument }, { completion: { values: [text + seeds.word] } });
    },
  }));
}
