import { StreamableHTTPClientTransport, type Tool } from "@modelcontextprotocol/client";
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
import type { Owned, ServerClient, Servers } from "../../08-chat-host/servers.ts";
import type { Disk } from "../disk.ts";
import { createFileServer } from "../file-server.ts";
import * as filters from "../guard-offer.ts";
import { type SignIn, scopedAuth } from "../guard-scopes.ts";
import { GuardedServers } from "../guard-servers.ts";
import type { PinStore, PolicyOf, ServerPolicy, User } from "../trust.ts";

export { confine } from "../guard-paths.ts";

const NOTES = "https://notes.invalid/mcp";

function policyIn(policies: Record<string, ServerPolicy>): PolicyOf {
  return (name) => (Object.hasOwn(policies, name) && policies[name]) || {};
}

/** Each call of the function that it returns starts a conversation. They share a store. */
function guarding(inner: Servers, policies: Record<string, ServerPolicy>, user: User) {
  // As text, like a file: only what can be saved outlasts a conversation.
  const saved = new Map<string, string>();
  const store: PinStore = {
    get: (key) => (saved.has(key) ? JSON.parse(saved.get(key) ?? "") : undefined),
    set: (key, tool) => void saved.set(key, JSON.stringify(tool)),
  };
  return () => new GuardedServers(inner, policyIn(policies), user, store);
}

export async function connect(
  connections: Record<string, Connection>,
  policies: Record<string, ServerPolicy>,
  user: User,
) {
  const fleet = new Fleet(() => {});
  await fleet.connect(transportsOver(connections));
  const guard = guarding(fleet, policies, user);
  return {
    converse(model: Model) {
      const servers = guard();
      const host = new ChatHost(servers, model, servers.consent, 20);
      return {
        send: host.send.bind(host),
        complete: (line: string) => completeLine(servers, line),
      };
    },
  };
}

/** A Tool, without the recursive types of its optional fields. */
type AnyTool = { name: string; inputSchema: { type: "object" } };

/** The filter of guard-offer.ts that drops this tool from the list. It only words a failure. */
export function droppedBy(
  { server, name }: { server: string; name: string },
  tools: Owned<AnyTool>[],
  policies: Record<string, ServerPolicy>,
): string | undefined {
  // A student may have renamed them, which must not stop the build.
  return Object.entries(filters).find(([key, filter]) => {
    if (key !== "onlyNeeded" && key !== "withoutShadows") return false;
    const kept = filter(tools, policyIn(policies));
    return !kept.some((tool) => tool.server === server && tool.item.name === name);
  })?.[0];
}

export type Method = keyof ServerClient;

/** The guard with no fleet, host or model: the grader gives the tools and makes the calls. */
export function guardAlone(
  tools: () => Promise<Owned<Tool>[]>,
  serve: (server: string, method: Method, args: unknown[]) => Promise<unknown>,
  policies: Record<string, ServerPolicy>,
  user: User,
) {
  const none = async () => [];
  function client(server: string): ServerClient {
    // The guard only passes an answer on, so the grader may give any value.
    const ask = <Answer>(method: Method, args: unknown[]) =>
      serve(server, method, args) as Promise<Answer>;
    return {
      callTool: (...args) => ask("callTool", args),
      getPrompt: (...args) => ask("getPrompt", args),
      readResource: (...args) => ask("readResource", args),
      complete: (...args) => ask("complete", args),
    };
  }
  const inner = { tools, prompts: none, resources: none, templates: none, client };
  const guard = guarding(inner, policies, user);
  return {
    converse() {
      const servers = guard();
      // A client may be kept, so the guard must decide when it is used.
      const clients = new Map<string, ServerClient>();
      return {
        tools: () => servers.tools(),
        consent: (server: string, tool: AnyTool, args: Record<string, unknown>) =>
          servers.consent({ server, tool, args }),
        use(server: string, method: Method, args: unknown[]): Promise<unknown> {
          const kept = clients.get(server) ?? servers.client(server);
          clients.set(server, kept);
          return Reflect.apply(kept[method], kept, args);
        },
      };
    },
  };
}

/** Two providers that share one policy object. Each answers a 401 with its token. */
export function authAlone(policy: ServerPolicy, signIn: SignIn) {
  function provider() {
    const auth = scopedAuth(policy, signIn);
    return async (headers: Record<string, string>) => {
      const response = new Response(null, { status: 401, headers });
      await auth.onUnauthorized?.({ response, serverUrl: new URL(NOTES), fetchFn: fetch });
      return auth.token();
    };
  }
  return { first: provider(), second: provider() };
}

export type Post = (
  body: string,
  authorization: string | null,
) => Promise<{ status: number; headers: Record<string, string>; body?: string }>;

/** A client on the SDK's HTTP transport, whose every POST goes to the grader. */
export async function connectOverHttp(policy: ServerPolicy, signIn: SignIn, post: Post) {
  const transport = new StreamableHTTPClientTransport(new URL(NOTES), {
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
