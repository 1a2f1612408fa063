// Loads the pre-bundled packages beside it, through V8's code cache. Run as a program, it makes
// that cache, after loading everything so that the cache covers what start-up needs.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

const filename = join(__dirname, "stdin.cjs");
const cachePath = join(__dirname, "code-cache.bin");

const script = new Script(`(function (module, require) {${readFileSync(filename, "utf8")}\n})`, {
  filename,
  cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
});
const bundle = { exports: {} as Record<string, () => unknown> };
script.runInThisContext()(bundle, require);

export function load(specifier: string): unknown {
  return bundle.exports[specifier]?.();
}

if (require.main === module) {
  for (const specifier of Object.keys(bundle.exports)) {
    // The official SDK otherwise builds its schemas at the first message.
    (load(specifier) as { preloadSchemas?(): void })?.preloadSchemas?.();
  }
  writeFileSync(cachePath, script.createCachedData());
  process.exit();
}
