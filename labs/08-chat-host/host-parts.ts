import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { Content } from "../07-doc-client/doc-contents.ts";
import { type Part, text } from "./model.ts";

/** MCP has five kinds of block, and this model takes two. */
export function blockPart(block: ContentBlock): Part {
  // TODO 4: Translate one block. Drop none in silence, or a result may look empty.
  // Text and images pass. A `resource_link` becomes text with its URI, and an embedded `resource`
  // text with its URI and its text. For audio or an embedded blob, leave out the base64, and
  // say in text what was there, with its MIME type.
  throw new Error("TODO 4");
}

export function resultParts({ content, structuredContent }: CallToolResult): Part[] {
  // TODO 4: Translate each block, in order.
  // Servers should repeat `structuredContent` as text, but not all do. If the result has some
  // and no text block, add it as JSON text.
  throw new Error("TODO 4");
}

/** One item of a resource that the user attached. */
export function contentPart(content: Content): Part {
  const { uri, mimeType } = content;
  if (content.kind === "text") return quoted(uri, content.text);
  if (content.kind === "json") return quoted(uri, JSON.stringify(content.value));
  if (!mimeType?.startsWith("image/")) return quoted(uri, leftOut(mimeType));
  return { type: "image", mimeType, data: Buffer.from(content.bytes).toString("base64") };
}

function quoted(uri: string, body: string): Part {
  return text(`<resource uri=${JSON.stringify(uri)}>\n${body}\n</resource>`);
}

function leftOut(mimeType = "binary"): string {
  return `[${mimeType} data left out]`;
}
