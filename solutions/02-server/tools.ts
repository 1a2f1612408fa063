import { ErrorCode, isObject, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import { schemaProblem } from "./matching.ts";
import type { ToolErrorPolicy } from "./policy.ts";
import type { InterimResult, Tool, ToolResult } from "./protocol.ts";
import { Registry } from "./registry.ts";
import type { Awaitable, Context } from "./seams.ts";

export type ToolHandler = (
  args: JsonObject,
  context: Context,
) => Awaitable<ToolResult | InterimResult>;

/** Actions that the model may choose. */
export class Tools extends Registry<Tool, ToolHandler> {
  private readonly policy: ToolErrorPolicy;
  private readonly allow?: readonly string[];

  constructor(policy: ToolErrorPolicy, allow: readonly string[] | undefined, changed: () => void) {
    super((tool) => tool.name, changed);
    this.policy = policy;
    this.allow = allow;
  }

  list(): { tools: Tool[] } {
    // #region TODO A4: Answer `tools/list` with the complete definition of each tool.
    // The base class, in registry.ts, holds the tools. Part B: under a policy that says "hide", a
    // tool that is not allowed is not listed.
    const tools = this.all().map(({ definition }) => definition);
    const allow = this.policy.deniedTool === "hide" ? this.allow : undefined;
    return { tools: allow ? tools.filter(({ name }) => allow.includes(name)) : tools };
    // #endregion
  }

  async call(params: JsonObject, context: Context): Promise<ToolResult | InterimResult> {
    // #region TODO A5: Answer `tools/call` with the result of the tool's handler, unchanged.
    // The handler runs only for a valid call of an allowed tool: "Calling a tool" in the brief says
    // how other calls are refused. `this.gate` (A6) is for servers that have an allow-list. If the
    // handler fails, the model must be able to read why. Only an RpcError is meant for the client
    // instead. `schemaProblem` and `toolError` are given. Part B: `badArguments` may be "isError".
    const { name, arguments: args = {} } = params;
    if (typeof name !== "string" || !isObject(args)) {
      throw new RpcError(ErrorCode.InvalidParams, "A call needs a name and an arguments object");
    }
    const tool = this.get(name);
    if (!tool) throw this.unknown(name);
    // The gate comes first, since an error about arguments would reveal the tool's schema.
    if (this.allow) this.gate(name, this.allow);

    const problem = schemaProblem(tool.definition.inputSchema, args);
    if (problem) {
      if (this.policy.badArguments === "isError") return toolError(problem);
      throw new RpcError(this.policy.badArguments, problem);
    }

    try {
      return await tool.handler(args, context);
    } catch (error) {
      if (error instanceof RpcError) throw error;
      return toolError(error instanceof Error ? error.message : String(error));
    }
    // #endregion
  }

  private gate(name: string, allow: readonly string[]): void {
    // #region TODO A6: Refuse a tool that is not on the allow-list, as the policy says.
    // Part B: under "hide", nothing in the error may show that the tool exists.
    if (allow.includes(name)) return;
    if (this.policy.deniedTool === "hide") throw this.unknown(name);
    throw new RpcError(this.policy.deniedTool, `Tool not allowed: ${name}`);
    // #endregion
  }

  private unknown(name: string): RpcError {
    return new RpcError(this.policy.unknownTool, `Unknown tool: ${name}`);
  }
}

/** A failure that is sent as a result, so that it reaches the model. */
export function toolError(text: string): ToolResult {
  return { content: [{ type: "text", text }], isError: true };
}
