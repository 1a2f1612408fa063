import type { Tool } from "@modelcontextprotocol/client";
import { resultParts } from "./host-parts.ts";
import { failure, type ModelTool, type Outcome, type ToolCall } from "./model.ts";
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
    // #region TODO 3: Describe the servers' current tools for the model, and rebuild `this.offered`.
    // Descriptions and input schemas pass unchanged. Names cannot: they are unique only within a
    // server, and may have dots or 128 characters. Call a tool `server__tool` where that fits
    // MODEL_TOOL_NAME in model.ts and is free. Where not, make up any name that does: no tool may
    // get lost. While the tools stay the same, so do their names: the conversation refers to them.
    const tools = await this.servers.tools();
    this.offered = new Map();
    return tools.map(({ server, item }) => {
      const wanted = `${server}__${item.name}`.replace(/[^A-Za-z0-9_-]/g, "_");
      let name = wanted.slice(0, 64);
      for (let n = 2; this.offered.has(name); n++) name = `${wanted.slice(0, 56)}_${n}`;
      this.offered.set(name, { server, item });
      return { name, description: item.description, inputSchema: item.inputSchema };
    });
    // #endregion
  }

  async run(call: ToolCall): Promise<Outcome> {
    // #region TODO 5: Look the name up, get consent, and call the tool under its own name.
    // The outcome has the `resultParts` and the result's `isError`. Never throw. A name that is
    // not on offer, a refusal, and an exception from the consent or the call (pass its message on)
    // are each a `failure`, which the model can read and work round.
    const found = this.offered.get(call.name);
    if (!found) return failure(call, `There is no tool named ${call.name}.`);
    const { server, item: tool } = found;
    try {
      const allowed = await this.consent({ server, tool, args: call.args });
      if (!allowed) return failure(call, "The user did not allow this call.");
      const result = await this.servers.client(server).callTool(tool.name, call.args);
      return { callId: call.id, parts: resultParts(result), isError: result.isError === true };
    } catch (error) {
      return failure(call, reasonOf(error));
    }
    // #endregion
  }
}
