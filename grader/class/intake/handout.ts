// Tells a file that is as it was handed out, also after the instructor has changed their own copy.

import { createHash } from "node:crypto";
import { fieldsOf, parseJson } from "../../engine/wire/json.ts";

const HASH_LENGTH = 11;

/** The start of the hash that mcplab.lock has for a file with this text. */
export function handoutHash(text: string): string {
  const hash = createHash("sha256").update(text.replaceAll("\r\n", "\n"));
  return hash.digest("base64url").slice(0, HASH_LENGTH);
}

/** The hashes of what `init` or `update` put into labs/. A damaged lock file has none. */
export function hashesInLock(lock: string): string[] {
  return Object.entries(fieldsOf(fieldsOf(parseJson(lock)).files)).flatMap(([path, hash]) =>
    path.startsWith("labs/") && typeof hash === "string" ? [hash.slice(0, HASH_LENGTH)] : [],
  );
}
