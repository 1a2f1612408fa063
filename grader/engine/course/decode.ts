import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** UTF-8, or UTF-16 with a byte-order mark: for source code, YAML and JSON. */
export function decodeUnicode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
