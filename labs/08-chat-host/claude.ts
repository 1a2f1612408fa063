// Given: the Model interface on the Claude API. Only the real chat loads this file.

import Anthropic from "@anthropic-ai/sdk";
import { type Message, type Model, type Part, type Reply, text } from "./model.ts";
import { onlyText, portableMessages, portableTool } from "./portable.ts";
import { Refusal } from "./recovery.ts";

type Block = Anthropic.Beta.BetaContentBlockParam;

export const DEFAULT_MODEL = "claude-sonnet-5-6";
const IMAGE_TYPES = ["image/jpeg", "image/png", "image/gif", "image/webp"] as const;

/**
 * A thinking block is valid only while all before it stays the same, the tools included, and MCP
 * servers change their tools. With this the API drops such a block, and does not refuse the request.
 */
const DROP_STALE_THINKING = {
  betas: ["thinking-binding-controls-2026-08-01"],
  thinking: { type: "adaptive", block_binding: { prefix_mismatch_behavior: "drop_block" } },
} satisfies Partial<Anthropic.Beta.MessageCreateParams>;

export function claude(options: { apiKey: string; model: string; baseURL?: string }): Model {
  const api = new Anthropic({ apiKey: options.apiKey, baseURL: options.baseURL });
  return async (conversation, tools) => {
    const messages = portableMessages(conversation).map(toApi);
    // Models that do not think by default may refuse the setting.
    const hasThought = messages.some(({ content }) =>
      content.some(({ type }) => type.endsWith("thinking")),
    );
    try {
      const response = await api.beta.messages.create({
        model: options.model,
        max_tokens: 16_000,
        messages,
        tools: tools.map(portableTool).map(({ name, description, inputSchema }) => ({
          name,
          description,
          input_schema: inputSchema,
        })),
        ...(hasThought && DROP_STALE_THINKING),
      });
      return fromApi(response);
    } catch (error) {
      const isRefusal = error instanceof Anthropic.APIError && [400, 413].includes(error.status);
      throw isRefusal ? new Refusal(error.message) : error;
    }
  };
}

function toApi(message: Message): { role: "user" | "assistant"; content: Block[] } {
  if (message.role === "tool") {
    const content = message.outcomes.map(({ callId, parts, isError }) => ({
      type: "tool_result" as const,
      tool_use_id: callId,
      // A failed result may hold only text.
      content: isError ? [textBlock(parts)] : parts.map(toBlock),
      is_error: isError,
    }));
    return { role: "user", content };
  }
  if (message.role === "user") return { role: "user", content: message.parts.map(toBlock) };
  const native = message.native as Block[] | undefined;
  return { role: "assistant", content: native ?? [textBlock(message.parts)] };
}

function toBlock(part: Part): Anthropic.TextBlockParam | Anthropic.ImageBlockParam {
  if (part.type === "text") return textBlock([part]);
  const media_type = IMAGE_TYPES.find((type) => type === part.mimeType);
  if (!media_type) return textBlock([part]);
  return { type: "image", source: { type: "base64", media_type, data: part.data } };
}

function textBlock(parts: Part[]): Anthropic.TextBlockParam {
  return { type: "text", text: onlyText(parts) };
}

function fromApi({ content, stop_reason }: Anthropic.Beta.BetaMessage): Reply {
  const parts = content.flatMap((block) => (block.type === "text" ? [text(block.text)] : []));
  if (stop_reason !== "end_turn" && stop_reason !== "tool_use") {
    // A call that was cut short may have half of its arguments, so none is passed on.
    parts.push(text(`[The reply stopped early: ${stop_reason}]`));
    return { role: "assistant", parts, calls: [] };
  }
  const calls = content
    .filter((block) => block.type === "tool_use")
    .map(({ id, name, input }) => ({ id, name, args: input as Record<string, unknown> }));
  // The API refuses blank text, although it may answer with some.
  const native = content.filter((block) => block.type !== "text" || block.text.trim());
  return { role: "assistant", parts, calls, native };
}
