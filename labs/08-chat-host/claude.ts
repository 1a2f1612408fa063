// Given: the Model interface on the Claude API. Only the real chat loads this file.

import Anthropic from "@anthropic-ai/sdk";
import { type Message, type Model, type Part, type Reply, text } from "./model.ts";

export const DEFAULT_MODEL = "claude-sonnet-5-6";
const IMAGE_TYPES = ["image/jpeg", "image/png", "image/gif", "image/webp"] as const;

export function claude(options: { apiKey: string; model: string; baseURL?: string }): Model {
  const api = new Anthropic({ apiKey: options.apiKey, baseURL: options.baseURL });
  return async (messages, tools) => {
    const response = await api.messages.create({
      model: options.model,
      max_tokens: 16_000,
      // The API refuses a message with nothing in it, although it may answer with one.
      messages: messages.map(toApi).filter(({ content }) => content.length > 0),
      tools: tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        input_schema: inputSchema,
      })),
    });
    return fromApi(response);
  };
}

function toApi(message: Message): Anthropic.MessageParam {
  if (message.role === "tool") {
    const content = message.outcomes.map(({ callId, parts, isError }) => ({
      type: "tool_result" as const,
      tool_use_id: callId,
      content: parts.flatMap(toBlocks),
      is_error: isError,
    }));
    return { role: "user", content };
  }
  const native = message.role === "assistant" ? message.native : undefined;
  const content = (native as Anthropic.ContentBlockParam[]) ?? message.parts.flatMap(toBlocks);
  return { role: message.role, content };
}

function toBlocks(part: Part): (Anthropic.TextBlockParam | Anthropic.ImageBlockParam)[] {
  if (part.type === "text") return part.text.trim() ? [{ type: "text", text: part.text }] : [];
  const media_type = IMAGE_TYPES.find((type) => type === part.mimeType);
  if (!media_type) return [{ type: "text", text: `[${part.mimeType} data left out]` }];
  return [{ type: "image", source: { type: "base64", media_type, data: part.data } }];
}

function fromApi({ content, stop_reason }: Anthropic.Message): Reply {
  const parts = content.flatMap((block) => (block.type === "text" ? [text(block.text)] : []));
  if (stop_reason !== "end_turn" && stop_reason !== "tool_use") {
    // A call that was cut short may have half of its arguments, so none is passed on.
    parts.push(text(`[The reply stopped early: ${stop_reason}]`));
    return { role: "assistant", parts, calls: [] };
  }
  const calls = content
    .filter((block) => block.type === "tool_use")
    .map(({ id, name, input }) => ({ id, name, args: input as Record<string, unknown> }));
  return { role: "assistant", parts, calls, native: content };
}
