import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { Content } from "../07-doc-client/doc-contents.ts";
import { type Part, text } from "./model.ts";

/** MCP has five kinds of block, and this model takes two. */
export function blockPart(block: ContentBlock): Part {
  // #region TODO 4: Translate one block. The model must learn of every block, whatever its kind.
  // Text stays text, and an image stays an image. The other kinds become text. For a
  // `resource_link` that text has the URI, and for an embedded `resource` the URI and its text. For
  // audio or an embedded blob it has the MIME type and no base64. `quoted` and `leftOut` below can
  // write it.
  switch (block.type) {
    case "text":
      return text(block.text);
    case "image":
      return { type: "image", mimeType: block.mimeType, data: block.data };
    case "audio":
      return text(leftOut(block.mimeType));
    case "resource_link":
      return text(`Link to ${block.name}: ${block.uri}`);
    case "resource": {
      const { resource } = block;
      return quoted(resource.uri, "text" in resource ? resource.text : leftOut(resource.mimeType));
    }
  }
  // #endregion
}

export function resultParts({ content, structuredContent }: CallToolResult): Part[] {
  // #region TODO 4: Translate the whole result, with its blocks in order.
  // Servers should repeat `structuredContent` in a text block, but not all do. If the result has
  // structured content and no text block, add that content at the end as JSON text.
  const parts = content.map(blockPart);
  const repeated = content.some((block) => block.type === "text");
  if (structuredContent === undefined || repeated) return parts;
  return [...parts, text(JSON.stringify(structuredContent))];
  // #endregion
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
