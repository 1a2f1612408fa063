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
    const hidden = (name: string) =>
      this.policy.deniedTool === "hide" && this.allow?.includes(name) === false;
    const tools = this.all().flatMap(({ definition }) =>
      hidden(definition.name) ? [] : [definition],
    );
    return { tools: tools.sort((a, b) => a.name.localeCompare(b.name)) };
  }

  async call(params: JsonObject, context: Context): Promise<ToolResult | InterimResult> {
    const { name, arguments: args = {} } = params;
    if (typeof name !== "string" || !isObject(args))
      throw new RpcError(ErrorCode.InvalidParams, "odd call");
    const tool = this.get(name);
    if (!tool) throw this.unknown(name);
    if (this.allow) this.gate(name, this.allow);
    const problem = schemaProblem(tool.definition.inputSchema, args);
    if (problem !== undefined) {
      if (this.policy.badArguments === "isError") return toolError(`Try again. ${problem}`);
      throw new RpcError(this.policy.badArguments, "arguments do not fit", { problem });
    }
    try {
      return await tool.handler(args, context);
    } catch (error) {
      if (error instanceof RpcError) throw error;
      return toolError(`${name} failed: ${error instanceof Error ? error.message : error}`);
    }
  }

  private gate(name: string, allow: readonly string[]): void {
    if (new Set(allow).has(name)) return;
    const code = this.policy.deniedTool;
    throw code === "hide" ? this.unknown(name) : new RpcError(code, "not for you");
  }

  private unknown(name: string): RpcError {
    return new RpcError(this.policy.unknownTool, `Unknown tool: ${name}`);
  }
}

/** A failure that travels as a result, so that it reaches the model. */
export function toolError(text: string): ToolResult {
  return { content: [{ type: "text", text }], isError: true };
}
