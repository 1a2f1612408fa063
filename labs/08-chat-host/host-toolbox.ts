import type { Tool } from "@modelcontextprotocol/client";
import { resultParts } from "./host-parts.ts";
import { failure, type ModelTool, type Outcome, type ToolCall } from "./model.ts";
import { type Consent, type Owned, reasonOf, type Servers } from "./servers.ts";

/** Connects the model, which sees a single list of tools, with the servers that own them. */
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
    // TODO 3: Return the servers' current tools for the model, and rebuild `this.offered`.
    // Descriptions and input schemas stay unchanged. An MCP tool name is unique only within its
    // server, and may have dots or 128 characters. The model needs unique names that match
    // MODEL_TOOL_NAME in model.ts. Use `server__tool` where that matches and is not taken, and
    // otherwise any valid name: every tool must be offered. While the tools stay the same, so do
    // their names, because the conversation refers to them.
    throw new Error("TODO 3");
  }

  async run(call: ToolCall): Promise<Outcome> {
    // TODO 5: Run the call on the tool's server, but only if `this.consent` allows it.
    // The outcome has the `resultParts` and the result's `isError`. This method never throws,
    // because the model must learn what happened to every call. A name that is not in the latest
    // offer, a refusal and any exception each give a `failure`. For an exception, include its
    // message (`reasonOf`).
    throw new Error("TODO 5");
  }
}
