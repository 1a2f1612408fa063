// Turns the bytes of a user's file into text.

import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { isHandout } from "./handout.ts";

/** With more candidates, a short list of names is taken for Cyrillic or Arabic. */
const WITHOUT_MARK = ["utf-8", "windows-1252"];

/** UTF-8, or UTF-16 with a byte-order mark: for source code, and what the kit itself wrote. */
export function decodeUnicode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** Also Windows-1252, which Excel writes. The detector takes a tenth of a second to load. */
export function decodeText(bytes: Uint8Array): string {
  // A handout does not install it.
  if (isHandout()) return legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");
  const { chardet }: typeof import("jschardet") = createRequire(import.meta.url)("jschardet");
  const options = { includeEncodings: WITHOUT_MARK, maxBytes: bytes.length + 1 };
  return legacyHookDecode(bytes, chardet.detect(bytes, options).encoding ?? undefined);
}
