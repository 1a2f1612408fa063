#!/usr/bin/env node
// The grader is TypeScript. Bundling it once, and again only when it changes, starts it far
// sooner than compiling it on every run.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cachedBundle } from "../grader/engine/build/cache.js";

const folder = await cachedBundle("cli", {
  entryPoints: ["grader/cli/main.ts"],
  format: "esm",
  splitting: true,
  define: { __filename: "import.meta.filename" },
  // These find files beside themselves, so they cannot move into a bundle.
  external: ["esbuild", "execa", "jsonc-parser"],
});
await import(pathToFileURL(join(folder, "main.mjs")).href);
