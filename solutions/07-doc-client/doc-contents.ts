import type { BlobResourceContents, TextResourceContents } from "@modelcontextprotocol/client";

/** One item of a resource, in the form that a program wants. */
export type Content = { uri: string; mimeType?: string } & (
  | { kind: "json"; value: unknown }
  | { kind: "text"; text: string }
  | { kind: "bytes"; bytes: Uint8Array }
);

export function decode(item: TextResourceContents | BlobResourceContents): Content {
  // #region TODO 4: Turn one item into a Content, as the brief's table says.
  // It keeps its `uri` and `mimeType`. `isJson` decides which text is JSON. If such text does not
  // parse, throw an error that names the item's URI, so that the user knows which item is broken.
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
  // #region TODO 4: Return true for application/json, and for any type that ends in +json.
  // As in all MIME types, letter case does not matter, and parameters may follow after a ";".
  return /^(application\/json|[^;]+\+json)\s*(;|$)/i.test(mimeType);
  // #endregion
}
