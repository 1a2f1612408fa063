import { type Check, type Json, legacy, serveHttp } from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import {
  answerTo,
  awkwardText,
  call,
  INITIALIZED,
  initialize,
  log,
  toolAnswer,
} from "./messages.ts";
import { startHttpServer } from "./server.ts";

const info = { name: "official", version: "1.0.0" };
const rule = legacy("basic/transports#streamable-http", "Any client can talk to any server.");

export const officialClient: Check = {
  id: "official-client",
  title: "The official client can use your server",
  category: "transport",
  points: 2,
  about: "5",
  rule,
  nudge: "It initializes, opens the GET stream, calls a tool and ends the session.",
  outline: "Make the server's other checks pass first: each of them names one cause.",
  async run(t) {
    const {
      script,
      openSession,
      connections,
      client: { url, recordedFetch },
    } = await startHttpServer(t);
    await openSession();
    const [{ Client }, { StreamableHTTPClientTransport }] = await t.graderWork(
      Promise.all([
        import("@modelcontextprotocol/sdk/client/index.js"),
        import("@modelcontextprotocol/sdk/client/streamableHttp.js"),
      ]),
    );
    const { result } = toolAnswer(t, call(t));
    script.on.set("tools/call", async (request, send) => {
      await send(log(t));
      return answerTo(request, result);
    });
    const client = new Client(info);
    const transport = new StreamableHTTPClientTransport(url, {
      fetch: recordedFetch,
    });
    t.cleanUp(() => client.close());
    await t.blame(client.connect(transport), "The official client's handshake");
    t.about = "7";
    const got = await t.blame(client.callTool({ name: "any" }), "The official client's call");
    t.match(got, result, "The result that the official client got");
    t.about = "6 delete";
    await t.blame(transport.terminateSession(), "The official client's DELETE");
    await t.settle();
    t.assert(
      connections[1]?.closed,
      "The official client's session was still open after its DELETE.",
    );
  },
};

export const officialServer: Check = {
  id: "official-server",
  title: "Your client can use the official server",
  category: "transport",
  points: 2,
  about: "9 post",
  rule,
  nudge: "This server insists on the headers, and answers every request with a stream.",
  outline: "Make the client's other checks pass first: each of them names one cause.",
  async run(t) {
    let starting: ReturnType<typeof startOfficial> | undefined;
    const text = awkwardText(t);
    // The SDK is loaded only for a client that gets as far as sending something.
    const origin = await serveHttp(t, async (request, response) => {
      starting ??= t.graderWork(startOfficial(t.random.name(), text));
      await (await starting).handleRequest(request, response);
    });
    t.cleanUp(async () => (await starting)?.close());
    const delivered: Json[] = [];
    const transport = await t
      .harness<typeof Harness>()
      .createTransport(`${origin}/mcp`, (message) => void delivered.push(message));
    t.cleanUp(transport.close);

    const asked = { ...call(t), params: { name: "say" } };
    for (const message of [initialize(t), INITIALIZED, asked]) {
      await t.until(transport.send(message), `your client to send ${message.method}`);
    }
    const answer = { id: asked.id, result: { content: [{ text }] } };
    t.match(delivered.at(-1), answer, "What the receiver got");
  },
};

async function startOfficial(sessionId: string, text: string) {
  const [{ McpServer }, { StreamableHTTPServerTransport }] = await Promise.all([
    import("@modelcontextprotocol/sdk/server/mcp.js"),
    import("@modelcontextprotocol/sdk/server/streamableHttp.js"),
  ]);
  const server = new McpServer(info);
  server.registerTool("say", {}, () => ({ content: [{ type: "text", text }] }));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => sessionId });
  await server.connect(transport);
  return transport;
}
