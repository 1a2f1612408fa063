import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import type { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { askingServer, notesServer } from "./notes-server.ts";

interface Scene {
  revision: "2025-11-25" | "2026-07-28";
  /** What the client does once it is connected. Absent: the connecting itself is recorded. */
  play?: (client: Client) => Promise<unknown>;
  asks?: boolean;
}

const readTrip = (client: Client) =>
  client.callTool({ name: "read_note", arguments: { name: "trip" } });
const emptyBin = (client: Client) => client.callTool({ name: "empty_bin" });

/** A lesson shows one of these in a fenced block marked `recorded=NAME`. */
export const SCENES: Record<string, Scene> = {
  handshake: { revision: "2025-11-25" },
  discover: { revision: "2026-07-28" },
  "list-tools": { revision: "2025-11-25", play: (client) => client.listTools() },
  "call-tool": { revision: "2025-11-25", play: readTrip },
  "call-tool-stateless": { revision: "2026-07-28", play: readTrip },
  "read-resource": {
    revision: "2025-11-25",
    play: (client) => client.readResource({ uri: "notes://index" }),
  },
  "get-prompt": {
    revision: "2025-11-25",
    play: (client) => client.getPrompt({ name: "checklist", arguments: { name: "trip" } }),
  },
  "tool-failure": {
    revision: "2025-11-25",
    play: (client) => client.callTool({ name: "read_note", arguments: { name: "trap" } }),
  },
  "unknown-tool": {
    revision: "2025-11-25",
    play: (client) =>
      client.callTool({ name: "burn_note" }).catch(() => "The refusal is the point"),
  },
  elicit: { revision: "2025-11-25", play: emptyBin, asks: true },
  "elicit-stateless": { revision: "2026-07-28", play: emptyBin, asks: true },
};

export interface Recorded {
  from: "client" | "server";
  message: object;
}

/** Plays a scene between the official client and the sample server, and returns the traffic. */
export async function record({ revision, play, asks }: Scene): Promise<Recorded[]> {
  const traffic: Recorded[] = [];
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  for (const [from, end] of [
    ["client", clientEnd],
    ["server", serverEnd],
  ] as const) {
    const send = end.send.bind(end);
    end.send = (message, options) => {
      traffic.push({ from, message: JSON.parse(JSON.stringify(message)) });
      return send(message, options);
    };
  }

  const factory: () => McpServer = asks ? askingServer : notesServer;
  const server = serveStdio(factory, { transport: serverEnd });
  const client = new Client(
    { name: "host", version: "1.0.0" },
    {
      capabilities: asks ? { elicitation: {} } : {},
      versionNegotiation: { mode: revision === "2026-07-28" ? { pin: revision } : "legacy" },
    },
  );
  if (asks) {
    client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
  }

  await client.connect(clientEnd);
  const start = play ? traffic.length : 0;
  await play?.(client);
  const scene = traffic.slice(start);
  await client.close();
  await server.close();
  return scene;
}
