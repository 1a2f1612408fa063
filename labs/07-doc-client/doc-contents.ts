import type { BlobResourceContents, TextResourceContents } from "@modelcontextprotocol/client";

/** One item of a resource, in the form that a program wants. */
export type Content = { uri: string; mimeType?: string } & (
  | { kind: "json"; value: unknown }
  | { kind: "text"; text: string }
  | { kind: "bytes"; bytes: Uint8Array }
);

export function decode(item: TextResourceContents | BlobResourceContents): Content {
  // TODO 4: Turn one item into a Content, keeping its `uri` and `mimeType`.
  // A `blob` is base64: decode it to bytes, whatever its type. Text is parsed if `isJson` says so,
  // and otherwise stays exactly as it is, even if it looks like JSON.
  // If JSON does not parse, throw an error that names the item's URI.
  throw new Error("TODO 4");
}

function isJson(mimeType = ""): boolean {
  // TODO 4: True for application/json, and for any type that ends in +json.
  // Case does not matter, and parameters may follow: "Application/JSON; charset=utf-8".
  throw new Error("TODO 4");
}
