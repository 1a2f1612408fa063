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
    // TODO B4: List the prompts, with their arguments.
    throw new Error("TODO B4");
  }

  async render(params: JsonObject, context: Context): Promise<PromptResult | InterimResult> {
    // TODO B5: Answer `prompts/get` with the result of the prompt's handler.
    // The handler relies on getting an object of strings that has every required argument, even if
    // the request leaves `arguments` out. A request that cannot give it that, or that names no
    // known prompt, is InvalidParams. Any string is a valid value.
    throw new Error("TODO B5");
  }
}
