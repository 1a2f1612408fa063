import type { BlobResourceContents, TextResourceContents } from "@modelcontextprotocol/client";

/** One item of a resource, in the form that a program wants. */
export type Content = { uri: string; mimeType?: string } & (
  | { kind: "json"; value: unknown }
  | { kind: "text"; text: string }
  | { kind: "bytes"; bytes: Uint8Array }
);

export function decode(item: TextResourceContents | BlobResourceContents): Content {
  const label = { mimeType: item.mimeType, uri: item.uri };
  if ("blob" in item)
    return {
      bytes: Uint8Array.from(atob(item.blob), (c) => c.charCodeAt(0)),
      kind: "bytes",
      ...label,
    };
  if (!isJson(item.mimeType)) return { text: item.text, kind: "text", ...label };
  try {
    return { value: JSON.parse(item.text), kind: "json", ...label };
  } catch (cause) {
    throw new SyntaxError(`bad JSON at <${item.uri}>`, { cause });
  }
}

function isJson(mimeType = ""): boolean {
  return /^\s*(application\/json|[^;]*\+json)\s*(;|$)/i.test(mimeType);
}
