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
    // TODO 3: Describe the servers' current tools for the model, and rebuild `this.offered`.
    // Descriptions and input schemas pass unchanged. Names cannot: they are unique only within a
    // server, and may have dots or 128 characters. Call a tool `server__tool` where that fits
    // MODEL_TOOL_NAME in model.ts and is free. Where not, make up any name that does: no tool may
    // get lost. While the tools stay the same, so do their names: the conversation refers to them.
    throw new Error("TODO 3");
  }

  async run(call: ToolCall): Promise<Outcome> {
    // TODO 5: Look the name up, get consent, and call the tool under its own name.
    // The outcome has the `resultParts` and the result's `isError`. Never throw. A name that is
    // not on offer, a refusal, and an exception from the consent or the call (pass its message on)
    // are each a `failure`, which the model can read and work round.
    throw new Error("TODO 5");
  }
}
