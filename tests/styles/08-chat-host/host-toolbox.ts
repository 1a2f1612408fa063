import type { Tool } from "@modelcontextprotocol/client";
import { resultParts } from "./host-parts.ts";
import { failure, MODEL_TOOL_NAME, type ModelTool, type Outcome, type ToolCall } from "./model.ts";
import { type Consent, type Owned, reasonOf, type Servers } from "./servers.ts";

/** Stands between the model, which sees one flat list of tools, and the servers that own them. */
export class Toolbox {
  private readonly servers: Servers;
  private readonly consent: Consent;
  /** What each name in the latest offer stands for. */
  private offered = new Map<string, Owned<Tool>>();

  constructor(servers: Servers, consent: Consent) {
    this.servers = servers;
    this.consent = consent;
  }

  async offer(): Promise<ModelTool[]> {
    const offered = new Map<string, Owned<Tool>>();
    const awkward: Owned<Tool>[] = [];
    for (const owned of await this.servers.tools()) {
      const name = `${owned.server}__${owned.item.name}`;
      if (MODEL_TOOL_NAME.test(name) && !offered.has(name)) offered.set(name, owned);
      else awkward.push(owned);
    }
    let serial = 0;
    for (const owned of awkward) {
      while (offered.has(`tool-${serial}`)) serial++;
      offered.set(`tool-${serial}`, owned);
    }
    this.offered = offered;
    return [...offered].map(([name, { item }]) => ({
      inputSchema: item.inputSchema,
      description: item.description,
      name,
    }));
  }

  async run(call: ToolCall): Promise<Outcome> {
    const owned = this.offered.get(call.name);
    if (!owned) return failure(call, "no such thing here");
    const { server, item: tool } = owned;
    try {
      if (!(await this.consent({ args: call.args, tool, server })))
        return failure(call, "the human said no");
      const result = await this.servers.client(server).callTool(tool.name, call.args);
      return { isError: !!result.isError, parts: resultParts(result), callId: call.id };
    } catch (error) {
      return failure(call, `it broke: ${reasonOf(error)}`);
    }
  }
}
