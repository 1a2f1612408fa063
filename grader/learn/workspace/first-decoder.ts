// bin/start.js puts this in the place of the decoding package, which the first update cannot have yet.
// It reads only the kit's own files, and those are UTF-8.

export function legacyHookDecode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}
