import type { IncomingMessage, ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";
import type { McpServer as Server } from "@modelcontextprotocol/server";
import {
  brief,
  type Check,
  fieldsOf,
  including,
  parseJson,
  prepareControlledServer,
  sdkTransport,
  serveHttp,
  type Tester,
  textOf,
  VERSIONS,
  type Wire,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { INFO, PEERS, type Peer, peerId, returned, type Transport } from "./peers.ts";

const FORM = {
  type: "object" as const,
  properties: { name: { type: "string" as const } },
  required: ["name"],
};

/** An official server with two tools and a resource, whose answers all contain `word`. */
async function loadFactory({ sdk }: Peer, word: string): Promise<() => Server> {
  const { z } = await import("zod");
  const say = (text: unknown) => ({
    content: [{ type: "text" as const, text: `${word}: ${textOf(text)}` }],
  });
  const read = (uri: URL) => ({ contents: [{ uri: uri.href, text: word }] });
  const question = { message: word, requestedSchema: FORM };

  if (sdk === "1.x") {
    const { McpServer } = await import("@modelcontextprotocol/sdk/server/mcp.js");
    return () => {
      const server = new McpServer(INFO);
      server.registerTool("echo", { inputSchema: { text: z.string() } }, ({ text }) => say(text));
      server.registerTool("greet", {}, async ({ requestId }) => {
        const { content } = await server.server.elicitInput(question, {
          relatedRequestId: requestId,
        });
        return say(content?.name);
      });
      server.registerResource("note", "notes://only", {}, read);
      // It is only connected and closed, which both SDKs do alike.
      return server as unknown as Server;
    };
  }
  const { McpServer, inputRequired } = await import("@modelcontextprotocol/server");
  const inputSchema = z.object({ text: z.string().meta({ "x-mcp-header": "Text" }) });
  return () => {
    const server = new McpServer(INFO);
    server.registerTool("echo", { inputSchema }, ({ text }) => say(text));
    server.registerTool("greet", {}, ({ mcpReq }) => {
      const answer = mcpReq.inputResponses?.who;
      if (answer) return say(fieldsOf(answer).content?.name);
      return inputRequired({ inputRequests: { who: inputRequired.elicit(question) } });
    });
    server.registerResource("note", "notes://only", {}, read);
    return server;
  };
}

async function serveOnStdio(t: Tester, peer: Peer, word: string, wire: Wire): Promise<void> {
  const transport = sdkTransport(wire);
  const factory = await loadFactory(peer, word);
  if (peer.era === "legacy") {
    const server = factory();
    t.cleanUp(() => server.close());
    return server.connect(transport);
  }
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  const serving = serveStdio(factory, { transport, legacy: "reject" });
  t.cleanUp(() => serving.close());
}

type Handle = (request: IncomingMessage, response: ServerResponse, body: unknown) => unknown;

async function httpHandler(t: Tester, peer: Peer, word: string): Promise<Handle> {
  const factory = await loadFactory(peer, word);
  if (peer.era === "modern") {
    const { createMcpHandler } = await import("@modelcontextprotocol/server");
    const { toNodeHandler } = await import("@modelcontextprotocol/node");
    const handler = createMcpHandler(factory, { legacy: "reject" });
    t.cleanUp(() => handler.close());
    return toNodeHandler(handler);
  }
  const SessionTransport =
    peer.sdk === "1.x"
      ? (await import("@modelcontextprotocol/sdk/server/streamableHttp.js"))
          .StreamableHTTPServerTransport
      : (await import("@modelcontextprotocol/node")).NodeStreamableHTTPServerTransport;
  const transport = new SessionTransport({ sessionIdGenerator: () => word });
  await factory().connect(transport);
  t.cleanUp(() => transport.close());
  return (request, response, body) => transport.handleRequest(request, response, body);
}

/** Starts the official server, and says where it is. The SDK loads once the client makes a move. */
async function officialServer(
  t: Tester,
  peer: Peer,
  transport: Transport,
  word: string,
): Promise<Harness.Target> {
  if (transport === "stdio") {
    const { command, started } = await prepareControlledServer(t);
    started()
      .then(({ wire }) => t.graderWork(serveOnStdio(t, peer, word, wire)))
      .catch(t.abort);
    return command;
  }
  const marker = t.random.name();
  let handler: Promise<Handle> | undefined;
  const origin = await serveHttp(t, async (request, response) => {
    t.assert(
      request.headers["x-marker"] === marker,
      "This request did not go through the `fetch` that was given.",
    );
    const body = await readText(request);
    if (body) t.note(body);
    handler ??= t.graderWork(httpHandler(t, peer, word));
    await (await handler)(request, response, parseJson(body));
  });
  return { url: `${origin}/mcp`, marker };
}

export function officialServers(transport: Transport): Check[] {
  return PEERS.map((peer) => ({
    id: `client-${peerId(peer, transport)}`,
    title: `Your client uses the ${peer.sdk} server over ${transport}, on ${VERSIONS[peer.era]}`,
    category: "transport",
    points: 4,
    about: transport === "stdio" ? "3" : "4",
    rule: brief(
      "The client finds an official server's era, lists, calls, reads, and answers its form.",
    ),
    nudge: "A legacy server sends its question as a request. A modern one puts it in a result.",
    outline:
      transport === "stdio"
        ? "Make `answers` with `answersFor(offers)`. Give `new DualEraClient` the transport, `{ " +
          "info, capabilities: declareTasks(capabilitiesFor(offers)) }` and `{ answers, wrap }`. " +
          "`wrap` turns a link into `followingTasks(retryingWithInput(link, answers), answers)`. " +
          "Await `initialize`; if it throws, await `close` and throw again. Unless " +
          "`client.isModern`, call `offers.roots?.announceTo(client.link)`."
        : "Make `new DualEraHttpTransport(url, { fetch, renewed })`, and pass it to `connect`. " +
          "`renewed` calls `forgetTools` on the client that `connect` returned.",
    async run(t) {
      const [word, text, name] = [t.random.name(), `${t.random.name()} é`, t.random.name()];
      const target = await officialServer(t, peer, transport, word);
      const connecting = t.harness<typeof Harness>().connect(target, t.random.name(), (form) => {
        t.assert(form?.message === word, "The form that the host was shown is not the server's.");
        return { action: "accept", content: { name } };
      });
      const client = await returned(t, connecting, "connect");
      // This process ignores the end of its input, and is killed after the check anyway.
      if (transport === "HTTP") t.cleanUp(client.close);
      const said = (what: string) => ({ content: [{ text: `${word}: ${what}` }] });

      const server = { protocolVersion: VERSIONS[peer.era], info: INFO };
      t.match(client.server, server, "What the client knows of the server");
      const tools = await returned(t, client.listTools(), "listTools");
      t.match(tools, including({ name: "echo" }, { name: "greet" }), "The list");
      const echoed = await returned(t, client.callTool("echo", { text }), "callTool");
      t.match(echoed, said(text), "The result");
      t.about = "3";
      const greeted = await returned(t, client.callTool("greet"), "callTool");
      t.match(greeted, said(name), "After the form, the result");
      const read = await returned(t, client.readResource("notes://only"), "readResource");
      t.match(read, { contents: [{ text: word }] }, "The read");
    },
  }));
}
