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
    // #region TODO A4: List the definitions in `this.all()`, each one whole.
    // From B1 on: under a policy that says "hide", leave out the tools that are not allowed.
    const tools = this.all().map(({ definition }) => definition);
    const allow = this.policy.deniedTool === "hide" ? this.allow : undefined;
    return { tools: allow ? tools.filter(({ name }) => allow.includes(name)) : tools };
    // #endregion
  }

  async call(params: JsonObject, context: Context): Promise<ToolResult | InterimResult> {
    // #region TODO A5: Check the call in this order, then return the handler's result unchanged.
    //  1. `name` is a string and `arguments`, if present, an object. Else InvalidParams.
    //  2. The tool exists (`this.get`). Else the policy's `unknownTool`.
    //  3. If there is an allow-list, `this.gate` lets the tool through.
    //  4. The arguments (`{}` if absent) fit: ask `schemaProblem`. Else the policy's `badArguments`.
    //     From B1 on: "isError" means returning the problem as a `toolError`.
    // A handler that throws has failed at its job, which the model should read about: return a
    // `toolError` with the message. Only an RpcError is meant for the client, so let that fly.
    const { name, arguments: args = {} } = params;
    if (typeof name !== "string" || !isObject(args)) {
      throw new RpcError(ErrorCode.InvalidParams, "A call needs a name and an arguments object");
    }
    const tool = this.get(name);
    if (!tool) throw this.unknown(name);
    // The gate comes first, since a complaint about arguments would reveal the tool's schema.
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
    // #region TODO A6: Return if the list has exactly this name. Else throw the policy's `deniedTool`.
    // From B1 on: "hide" means the very error that an unknown tool of this name would get.
    if (allow.includes(name)) return;
    if (this.policy.deniedTool === "hide") throw this.unknown(name);
    throw new RpcError(this.policy.deniedTool, `Tool not allowed: ${name}`);
    // #endregion
  }

  private unknown(name: string): RpcError {
    return new RpcError(this.policy.unknownTool, `Unknown tool: ${name}`);
  }
}

/** A failure that travels as a result, so that it reaches the model. */
export function toolError(text: string): ToolResult {
  return { content: [{ type: "text", text }], isError: true };
}
