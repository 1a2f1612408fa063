// Given: the host that the conformance suite runs. The suite starts a server, and passes its URL as
// the last argument. This host uses everything that the server lists, through your client.

import { ErrorCode, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { Prompt, Resource, Tool } from "../02-server/protocol.ts";
import type { Client } from "../03-client/client.ts";
import { Roots } from "../12-ask-the-client/roots.ts";
import { connectHttp, type Host } from "./capstone-client.ts";
import { type Preregistration, signingIn } from "./suite-sign-in.ts";

interface Call {
  name: string;
  arguments: JsonObject;
}

/** What some scenarios tell the client beforehand. */
interface Scenario extends Preregistration {
  toolCalls?: Call[];
}

const scenario: Scenario = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");

/** Nobody sits at this host: forms are accepted as they come, and the model has one line. */
const host: Host = {
  info: { name: "mcplab-capstone", version: "1.0.0" },
  offers: {
    fillForm: () => ({ action: "accept" }),
    sampler: {
      approve: () => true,
      model: () => ({
        role: "assistant",
        content: { type: "text", text: "Yes." },
        model: "stand-in",
      }),
    },
    roots: new Roots(),
  },
};

const EXAMPLES: JsonObject = { string: "example", number: 2, integer: 2, boolean: true };

// Only these scenarios go through lab 17, so that the others can pass without it.
const title = process.env.MCP_CONFORMANCE_SCENARIO;
const fetch = title?.startsWith("auth/") ? signingIn(title, scenario) : undefined;

const client = await connectHttp(process.argv.at(-1) ?? "", host, fetch);
try {
  await useEverything(client);
} finally {
  await client.close();
}

async function useEverything(client: Client): Promise<void> {
  const offered = client.server?.capabilities ?? {};
  if (offered.tools) {
    const tools = await client.listTools();
    for (const call of scenario.toolCalls ?? callsFor(tools)) {
      await client.callTool(call.name, call.arguments).catch(forgiveUnserved);
    }
  }
  if (offered.resources) {
    const { resources } = await client.link.request("resources/list");
    for (const { uri } of resources as Resource[]) await client.readResource(uri);
  }
  if (offered.prompts) {
    const { prompts } = await client.link.request("prompts/list");
    for (const { name } of prompts as Prompt[]) await client.getPrompt(name);
  }
}

function callsFor(tools: Tool[]): Call[] {
  // One scenario wants to see a schema as it looks after its trip through the client.
  const rich = tools.find(({ name }) => name === "json_schema_2020_12_tool");
  if (rich) return [{ name: "json_schema_echo", arguments: { schema: rich.inputSchema } }];

  return tools.map(({ name, inputSchema }) => {
    const fields = Object.entries((inputSchema.properties ?? {}) as Record<string, JsonObject>);
    const examples = fields.map(([field, { type }]) => [field, EXAMPLES[String(type)]]);
    return { name, arguments: Object.fromEntries(examples) };
  });
}

/** One scenario lists a tool only to show its schema, and serves no calls. */
function forgiveUnserved(error: unknown): void {
  if (!(error instanceof RpcError) || error.code !== ErrorCode.MethodNotFound) throw error;
}
