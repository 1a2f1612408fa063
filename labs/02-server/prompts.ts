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
    // TODO B5: Answer `prompts/get` with what the handler gives for `arguments` (or `{}`).
    // Throw InvalidParams for an unknown `name`, for arguments that are not an object of strings,
    // and for a missing required argument. An empty string is not missing.
    throw new Error("TODO B5");
  }
}
