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
    // #region TODO B4: List the prompts, with their arguments.
    return { prompts: this.all().map(({ definition }) => definition) };
    // #endregion
  }

  async render(params: JsonObject, context: Context): Promise<PromptResult | InterimResult> {
    // #region TODO B5: Answer `prompts/get` with the result of the prompt's handler.
    // The handler relies on getting an object of strings that has every required argument, even if
    // the request leaves `arguments` out. A request that cannot give it that, or that names no
    // known prompt, is InvalidParams. Any string is a valid value.
    const { name, arguments: args = {} } = params;
    if (typeof name !== "string") throw new RpcError(ErrorCode.InvalidParams, "Name a prompt");
    const prompt = this.get(name);
    if (!prompt) throw new RpcError(ErrorCode.InvalidParams, `Unknown prompt: ${name}`);

    if (!isObject(args) || Object.values(args).some((value) => typeof value !== "string")) {
      throw new RpcError(ErrorCode.InvalidParams, "Prompt arguments are strings");
    }
    for (const argument of prompt.definition.arguments ?? []) {
      if (argument.required && !Object.hasOwn(args, argument.name)) {
        throw new RpcError(ErrorCode.InvalidParams, `Missing argument: ${argument.name}`);
      }
    }
    return prompt.handler(args as Record<string, string>, context);
    // #endregion
  }
}
