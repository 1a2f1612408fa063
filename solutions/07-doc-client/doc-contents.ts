import type { BlobResourceContents, TextResourceContents } from "@modelcontextprotocol/client";

/** One item of a resource, in the form that a program wants. */
export type Content = { uri: string; mimeType?: string } & (
  | { kind: "json"; value: unknown }
  | { kind: "text"; text: string }
  | { kind: "bytes"; bytes: Uint8Array }
);

export function decode(item: TextResourceContents | BlobResourceContents): Content {
  // #region TODO 4: Turn one item into a Content, keeping its `uri` and `mimeType`.
  // A `blob` is base64: decode it to bytes, whatever its type. Text is parsed if `isJson` says so,
  // and otherwise stays exactly as it is, even if it looks like JSON.
  // If JSON does not parse, throw an error that names the item's URI.
  const { uri, mimeType } = item;
  if ("blob" in item) {
    return { uri, mimeType, kind: "bytes", bytes: Buffer.from(item.blob, "base64") };
  }
  if (!isJson(mimeType)) return { uri, mimeType, kind: "text", text: item.text };
  try {
    return { uri, mimeType, kind: "json", value: JSON.parse(item.text) };
  } catch (cause) {
    throw new Error(`${uri} is labelled ${mimeType} but is not JSON`, { cause });
  }
  // #endregion
}

function isJson(mimeType = ""): boolean {
  // #region TODO 4: True for application/json, and for any type that ends in +json.
  // Case does not matter, and parameters may follow: "Application/JSON; charset=utf-8".
  return /^(application\/json|[^;]+\+json)\s*(;|$)/i.test(mimeType);
  // #endregion
}
