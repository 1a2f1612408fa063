// The grader is TypeScript. Bundling it once, and again only when it changes, starts it far
// sooner than compiling it on every run.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cachedBundle, freshBundle } from "../grader/engine/build/cache.js";

/** @type {import("esbuild").BuildOptions} */
const OPTIONS = {
  format: "esm",
  splitting: true,
  define: { __filename: "import.meta.filename" },
  // These find files beside themselves, so they cannot move into a bundle.
  external: ["esbuild", "execa", "jsonc-parser"],
};

try {
  const folder = freshBundle("cli") ?? (await build());
  await import(pathToFileURL(join(folder, "main.mjs")).href);
} catch (error) {
  const { setupProblem } = await import("../grader/engine/build/setup-problems.js");
  const problem = setupProblem(error);
  if (problem) console.error(`mcplab: ${problem}`);
  else console.error("mcplab could not start.\n", error);
  process.exitCode = 2;
}

async function build() {
  // Even without this folder, `reset` must start, to fill it again.
  process
    .getBuiltinModule("node:fs")
    .mkdirSync(new URL("../labs", import.meta.url), { recursive: true });
  return cachedBundle("cli", { ...OPTIONS, entryPoints: ["grader/cli/main.ts"] });
}
