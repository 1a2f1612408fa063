import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import {
  type Connection,
  transportOver,
  transportsOver,
} from "../../../grader/rig/harness/sdk-transport.ts";
import { DocClient } from "../../07-doc-client/doc-client.ts";
import "../../../grader/rig/harness/no-fetch.ts";
import { Fleet } from "../../08-chat-host/host-fleet.ts";
import { completeLine } from "../../08-chat-host/host-input.ts";
import { ChatHost } from "../../08-chat-host/host-loop.ts";
import type { Model } from "../../08-chat-host/model.ts";
import type { Disk } from "../disk.ts";
import { createFileServer } from "../file-server.ts";
import { type SignIn, scopedAuth } from "../guard-scopes.ts";
import { GuardedServers } from "../guard-servers.ts";
import type { PinStore, ServerPolicy, User } from "../trust.ts";

export async function connect(
  connections: Record<string, Connection>,
  policies: Record<string, ServerPolicy>,
  user: User,
) {
  const fleet = new Fleet(() => {});
  await fleet.connect(transportsOver(connections));
  // As text, like a file: only what can be saved outlasts a conversation.
  const saved = new Map<string, string>();
  const store: PinStore = {
    get: (key) => (saved.has(key) ? JSON.parse(saved.get(key) ?? "") : undefined),
    set: (key, tool) => void saved.set(key, JSON.stringify(tool)),
  };
  return {
    converse(model: Model) {
      const servers = new GuardedServers(fleet, (name) => policies[name] ?? {}, user, store);
      const host = new ChatHost(servers, model, servers.consent, 20);
      return {
        send: host.send.bind(host),
        complete: (line: string) => completeLine(servers, line),
      };
    },
  };
}

export type Post = (
  body: string,
  authorization: string | null,
) => Promise<{ status: number; headers: Record<string, string>; body?: string }>;

/** A client on the SDK's HTTP transport, whose every POST goes to the grader. */
export async function connectOverHttp(policy: ServerPolicy, signIn: SignIn, post: Post) {
  const transport = new StreamableHTTPClientTransport(new URL("https://notes.invalid/mcp"), {
    authProvider: scopedAuth(policy, signIn),
    async fetch(_url, init) {
      if (init?.method !== "POST") return new Response(null, { status: 405 });
      const authorization = new Headers(init.headers).get("authorization");
      const { body, ...rest } = await post(String(init.body), authorization);
      return new Response(body, rest);
    },
  });
  const client = await DocClient.connect(transport);
  return { callTool: (name: string): Promise<unknown> => client.callTool(name) };
}

export function serveFiles(connection: Connection, disk: Disk, root: string): void {
  serveStdio(() => createFileServer(disk, root), { transport: transportOver(connection) });
}
