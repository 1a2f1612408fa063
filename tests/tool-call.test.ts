import {
  createMcpHandler,
  inputRequired,
  inputResponse,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { describe, expect, test } from "vitest";
import { Conversation } from "../grader/engine/converse/conversation.ts";
import { HttpClient } from "../grader/engine/converse/http-client.ts";
import { Random } from "../grader/engine/converse/random.ts";
import { Wire } from "../grader/engine/converse/wire.ts";
import { transportOver } from "../grader/rig/harness/sdk-transport.ts";
import { accept, DECLINE, ELICITS_BOTH, ToolCall } from "../grader/rig/tool-call.ts";

const requestedSchema = { type: "object", properties: { word: { type: "string" } } };
const form = (message) => inputRequired.elicit({ message, requestedSchema });

function createServer() {
  const server = new McpServer({ name: "asker", version: "1.0.0" });
  server.registerTool("pair", {}, ({ mcpReq }) => {
    const answers = ["a", "b"].map((key) => inputResponse(mcpReq.inputResponses, key));
    if (answers[0].kind === "missing") {
      return inputRequired({ inputRequests: { a: form("A?"), b: form("B?") }, requestState: "s" });
    }
    const words = answers.map(({ action, content }) => content?.word ?? action);
    return { content: [{ type: "text", text: [...words, mcpReq.requestState()].join(" ") }] };
  });
  server.registerTool("endless", {}, () => inputRequired({ inputRequests: { a: form("A?") } }));
  server.registerTool("silent", {}, () => ({ content: [] }));
  return server;
}

async function overStdio(t, era) {
  const wire = new Wire(t, "server");
  const connection = { open: (deliver) => wire.connect(deliver), send: wire.receive, close() {} };
  serveStdio(createServer, { transport: transportOver(connection) });
  await wire.open(era, ELICITS_BOTH);
  return { wire };
}

const clientOf = (t, handle) =>
  new HttpClient(t, "http://127.0.0.1/mcp", (url, init) => handle(new Request(url, init)));

async function overHttp(t, era) {
  const session = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => "1" });
  await createServer().connect(session);
  const handle =
    era === "modern" ? createMcpHandler(createServer).fetch : (it) => session.handleRequest(it);
  const client = clientOf(t, handle);
  await client.open(era, ELICITS_BOTH);
  return client;
}

describe.each([
  ["stdio", "legacy", overStdio],
  ["stdio", "modern", overStdio],
  ["HTTP", "legacy", overHttp],
  ["HTTP", "modern", overHttp],
])("over %s in the %s era", (_transport, era, open) => {
  async function call(name) {
    const t = new Conversation(new Random(1, "call"));
    return new ToolCall(t, await open(t, era), name, {});
  }

  test("each answer reaches its own question, with the request state", async () => {
    const pair = await call("pair");
    const user = ({ message }) => (message === "A?" ? accept({ word: "one" }) : DECLINE);
    expect((await pair.finish(user)).result.content[0].text).toBe("one decline s");
    expect(pair.asked.map(({ message }) => message)).toEqual(["A?", "B?"]);
  });

  test("a question too many, a missing one and endless ones are the student's failure", async () => {
    await expect((await call("pair")).response("It knows")).rejects.toThrow(
      'It knows, so pair should end here. It asks the user "A?".',
    );
    await expect((await call("silent")).question("It deletes")).rejects.toThrow(
      "It deletes, so silent should ask the user. It ended without asking.",
    );
    await expect((await call("endless")).finish(() => DECLINE)).rejects.toThrow(/asked 5 times/);
  });
});

test("a call that HTTP turns away ends the check", async () => {
  const t = new Conversation(new Random(1, "call"));
  const client = clientOf(t, async () => new Response("", { status: 401 }));
  new ToolCall(t, client, "pair", {});
  await expect(t.aborted).rejects.toThrow(/status 401, and no response/);
});
