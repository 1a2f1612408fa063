// Loads the pre-bundled packages beside it, through V8's code cache. Run as a program, it makes
// that cache, after loading everything so that the cache covers what start-up needs.

import { join } from "node:path";
import { runWithCodeCache } from "./code-cache.js";

const bundle = runWithCodeCache(join(__dirname, "stdin.cjs"), { require });

export function load(specifier: string): unknown {
  return bundle.exports[specifier]?.();
}

if (require.main === module) {
  for (const specifier of Object.keys(bundle.exports)) {
    // The official SDK otherwise builds its schemas at the first message.
    (load(specifier) as { preloadSchemas?(): void })?.preloadSchemas?.();
  }
  bundle.saveCache();
  process.exit();
}
