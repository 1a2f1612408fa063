import type { CallToolResult } from "@modelcontextprotocol/server";

/**
 * A result with these fields, both as data and as text, since many hosts show the model only the
 * text. `advice` is a sentence for the model.
 */
export function toolResult(fields: Record<string, unknown>, advice?: string): CallToolResult {
  const texts = advice ? [JSON.stringify(fields), advice] : [JSON.stringify(fields)];
  return { structuredContent: fields, content: texts.map((text) => ({ type: "text", text })) };
}
