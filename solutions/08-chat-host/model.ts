// Given: a language model as a host sees it. Nothing here is MCP, and the model never speaks MCP.

export type Part =
  { type: "text"; text: string } | { type: "image"; mimeType: string; data: string };

/** A tool as the model is told about it. */
export interface ModelTool {
  /** Model APIs refuse the whole request unless each name is unique and fits MODEL_TOOL_NAME. */
  name: string;
  description?: string;
  inputSchema: { type: "object"; [keyword: string]: unknown };
}

export const MODEL_TOOL_NAME = /^[A-Za-z0-9_-]{1,64}$/;

/** A tool call that the model asks for. Only the host can run it. */
export interface ToolCall {
  id: string;
  name: string;
  args: Record<string, unknown>;
}

/** What the model is told about one of its calls. */
export interface Outcome {
  callId: string;
  parts: Part[];
  isError: boolean;
}

export interface Reply {
  role: "assistant";
  parts: Part[];
  calls: ToolCall[];
  /** The reply in the API's own form. Some APIs want it back untouched. */
  native?: unknown;
}

/** A Reply with calls must be followed by one "tool" message with an outcome for each. */
export type Message =
  { role: "user"; parts: Part[] } | Reply | { role: "tool"; outcomes: Outcome[] };

/** A model remembers nothing: each request carries the whole conversation and all the tools. */
export type Model = (messages: Message[], tools: ModelTool[]) => Promise<Reply>;

export function text(text: string): Part {
  return { type: "text", text };
}

export function textOf(parts: Part[]): string {
  return parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

export function failure(call: ToolCall, reason: string): Outcome {
  return { callId: call.id, parts: [text(reason)], isError: true };
}
