import { ErrorCode, isObject, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { InterimResult, Prompt, PromptResult } from "./protocol.ts";
import { Registry } from "./registry.ts";
import type { Awaitable, Context } from "./seams.ts";

export type PromptHandler = (
  args: Record<string, string>,
  context: Context,
) => Awaitable<PromptResult | InterimResult>;

/** Ready-made messages that the user may pick, often as slash commands. */
export class Prompts extends Registry<Prompt, PromptHandler> {
  constructor(changed: () => void) {
    super((prompt) => prompt.name, changed);
  }

  list(): { prompts: Prompt[] } {
    return { prompts: this.all().map((entry) => entry.definition) };
  }

  async render(params: JsonObject, context: Context): Promise<PromptResult | InterimResult> {
    const refuse = (why: string) => new RpcError(ErrorCode.InvalidParams, why);
    const { name, arguments: args = {} } = params;
    const prompt = typeof name === "string" && this.get(name);
    if (!prompt) throw refuse("no such prompt");
    if (!isObject(args) || Object.values(args).some((value) => typeof value !== "string"))
      throw refuse("strings only");
    if (
      prompt.definition.arguments?.some(
        (wanted) => wanted.required && !Object.hasOwn(args, wanted.name),
      )
    )
      throw refuse("something is missing");
    return prompt.handler(args as Record<string, string>, context);
  }
}
