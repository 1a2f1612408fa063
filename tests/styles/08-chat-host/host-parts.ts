import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { Content } from "../07-doc-client/doc-contents.ts";
import { type Part, text } from "./model.ts";

/** MCP has five kinds of block, and this model takes two. */
export function blockPart(block: ContentBlock): Part {
  if (block.type === "text") return text(block.text);
  if (block.type === "image") return { data: block.data, mimeType: block.mimeType, type: "image" };
  if (block.type === "audio") return text(`(a sound, ${block.mimeType})`);
  if (block.type === "resource_link") return text(`See ${block.name} at ${block.uri}`);
  const { resource } = block;
  return text(
    `${resource.uri}: ${"text" in resource ? resource.text : leftOut(resource.mimeType)}`,
  );
}

export function resultParts({ content, structuredContent }: CallToolResult): Part[] {
  const parts = content.map((block) => blockPart(block));
  if (structuredContent === undefined || content.some(({ type }) => type === "text")) return parts;
  return [...parts, text(JSON.stringify(structuredContent, null, 2))];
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
