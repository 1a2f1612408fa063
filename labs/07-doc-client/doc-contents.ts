import type { BlobResourceContents, TextResourceContents } from "@modelcontextprotocol/client";

/** One item of a resource, in the form that a program wants. */
export type Content = { uri: string; mimeType?: string } & (
  | { kind: "json"; value: unknown }
  | { kind: "text"; text: string }
  | { kind: "bytes"; bytes: Uint8Array }
);

export function decode(item: TextResourceContents | BlobResourceContents): Content {
  // TODO 4: Turn one item into a Content, as the brief's table says.
  // It keeps its `uri` and `mimeType`. `isJson` decides which text is JSON. If such text does not
  // parse, throw an error that names the item's URI, so that the user knows which item is broken.
  throw new Error("TODO 4");
}

function isJson(mimeType = ""): boolean {
  // TODO 4: Return true for application/json, and for any type that ends in +json.
  // As in all MIME types, letter case does not matter, and parameters may follow after a ";".
  throw new Error("TODO 4");
}
