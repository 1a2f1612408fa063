import { brief, type Check, including, sdkTransport, type Tester } from "../../../grader/author.ts";
import { launch } from "./client.ts";
import { echoed, startServer } from "./server.ts";

const INFO = { name: "official", version: "1.0.0" };
const HINTS = {
  nudge: "The official SDKs check what they receive. Read the exchange for what they refused.",
  outline: "Fix the other failing checks first. This one needs nothing more than they do.",
};

interface OfficialClient {
  connect(transport: never): Promise<void>;
  listTools(): Promise<unknown>;
  callTool(params: { name: string; arguments: Record<string, unknown> }): Promise<unknown>;
  close(): Promise<void>;
}

function clientCheck(version: string, create: () => Promise<OfficialClient>): Check {
  return {
    id: `official-client-${version.charAt(0)}`,
    title: `The official ${version} client works with your server`,
    about: "3 readMessages",
    category: "transport",
    points: 2,
    rule: brief("The official clients can connect, list the tools and call one."),
    ...HINTS,
    async run(t: Tester) {
      const [client, { wire }] = await Promise.all([t.graderWork(create()), startServer(t)]);
      t.cleanUp(() => client.close());
      await t.blame(client.connect(sdkTransport(wire) as never), "The official client's handshake");
      const list = await t.blame(client.listTools(), "The official client's listTools");
      t.match(list, { tools: including({ name: "echo" }) }, "The list");
      const text = t.random.text();
      const call = client.callTool({ name: "echo", arguments: { text } });
      t.match(await t.blame(call, "The official client's callTool"), echoed(text), "The result");
    },
  };
}

export const officialClients: Check[] = [
  clientCheck("1.x", async () => {
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
    return new Client(INFO);
  }),
  // It first tries the newer revision's server/discover, and falls back when that is refused.
  clientCheck("2.x", async () => {
    const { Client } = await import("@modelcontextprotocol/client");
    return new Client(INFO, { versionNegotiation: { mode: "auto" } });
  }),
];

export const officialServer: Check = {
  id: "official-server",
  title: "Your client works with an official server",
  category: "transport",
  points: 2,
  about: "6 write",
  rule: brief("The client can connect to an official SDK's server, list its tools and call one."),
  ...HINTS,
  async run(t) {
    const { McpServer } = await t.graderWork(import("@modelcontextprotocol/sdk/server/mcp.js"));
    const [official, name, text] = [new McpServer(INFO), t.random.name(), t.random.text()];
    official.registerTool(name, {}, () => ({ content: [{ type: "text", text }] }));
    const { client, server } = await launch(t);
    await official.connect(sdkTransport(server.wire));
    t.cleanUp(() => official.close());
    t.match(await client.initialize(), { info: INFO }, "What initialize() returned");
    t.match(await client.listTools(), [{ name }], "What listTools returned");
    t.match(await client.callTool(name), echoed(text), "What callTool returned");
  },
};
