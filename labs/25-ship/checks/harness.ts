// The student's files load only when a check needs them, so that a fault in one part stays there.

import { McpServer, PROTOCOL_VERSION_META_KEY, ProtocolError } from "@modelcontextprotocol/server";
import { startRuns, type TestRun } from "../../../grader/rig/harness/test-runs.ts";

/** Takes a request as a line, with the revision in which it came, and gives the response. */
type Answer = (lines: string[], revision: unknown) => Promise<string[]>;

/** A real server whose tools the grader plays, so that nothing in it shows a planted bug. */
function relayingServer(answer: Answer): McpServer {
  const relay = new McpServer({ name: "tickets", version: "0.0.0" });
  const { server } = relay;
  server.registerCapabilities({ tools: {} });
  for (const method of ["tools/list", "tools/call"] as const) {
    server.setRequestHandler(method, async ({ params }, { mcpReq, http }) => {
      const { id, envelope = {} } = mcpReq;
      const revision =
        Reflect.get(envelope, PROTOCOL_VERSION_META_KEY) ??
        server.getNegotiatedProtocolVersion() ??
        // `createMcpHandler` makes a server for each request, which has seen no handshake.
        http?.req?.headers.get("mcp-protocol-version");
      const request = JSON.stringify({ jsonrpc: "2.0", id, method, params });
      const [line = ""] = await answer([request], revision);
      const { result, error } = JSON.parse(line);
      if (error) throw new ProtocolError(error.code, error.message);
      return result;
    });
  }
  return relay;
}

async function studentsClient(answer: Answer, wanted: string | undefined) {
  const { connect } = await import("../package/test/test-client.ts");
  const revision = wanted === "2026-07-28" ? wanted : "2025-11-25";
  return connect(() => relayingServer(answer), revision);
}

/** Loads the packages, and none of the student's code. */
export async function load(): Promise<void> {
  await import("@modelcontextprotocol/client");
}

/** The TCP sockets and processes that are open. */
export function openHandles(): number {
  return process.getActiveResourcesInfo().filter((kind) => /^(TCP|Process)/.test(kind)).length;
}

export async function connect(answer: Answer, revision: string) {
  const client = await studentsClient(answer, revision);
  return { call: (name: string) => client.callTool({ name, arguments: {} }) };
}

async function studentsTests() {
  await import("../package/test/ticket-tests.ts");
  return (await import("../package/test/test-suite.ts")).tests;
}

export async function testNames(): Promise<string[]> {
  return (await studentsTests()).map(({ name }) => String(name));
}

export async function start(index: number, runs: TestRun[]): Promise<void> {
  const tests = await studentsTests();
  startRuns(runs, async ({ pipe, revision }) => {
    const client = await studentsClient((lines) => pipe(lines), revision);
    try {
      await tests[index]?.run(client);
    } finally {
      await client.close();
    }
  });
}

export async function bundle(folder: string): Promise<Uint8Array> {
  const { makeBundle } = await import("../package/scripts/make-bundle.ts");
  return makeBundle(folder);
}
