// The grader is TypeScript. Bundling it once, and again only when it changes, starts it far
// sooner than compiling it on every run.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cachedBundle, freshBundle } from "../grader/engine/build/cache.js";
import { AS_CHUNKS, makeCommonJs, runChunks } from "../grader/engine/build/chunks.js";
import { ROOT } from "../grader/engine/root.js";

const fs = process.getBuiltinModule("node:fs");

/** These find files beside themselves, so they cannot move into a bundle. */
const NEVER_BUNDLED = ["esbuild", "jsonc-parser"];

try {
  runChunks(freshBundle("cli") ?? (await build()), "main.cjs");
} catch (error) {
  const { setupProblem } = await import("../grader/engine/build/setup-problems.js");
  const problem = setupProblem(error);
  if (problem) console.error(`mcplab: ${problem}`);
  else console.error("mcplab could not start.\n", error);
  process.exitCode = 2;
}

async function build() {
  (await import("../grader/engine/build/first-install.js")).installIfMissing();
  // Even without this folder, `reset` must start, to fill it again.
  fs.mkdirSync(join(ROOT, "labs"), { recursive: true });
  if (isFirstUpdate()) {
    const folder = await cachedBundle("first-update", {
      entryPoints: ["grader/learn/workspace/first-update.ts"],
      format: "esm",
      alias: { "@exodus/bytes/encoding-lite.js": "./grader/learn/workspace/first-decoder.ts" },
      external: NEVER_BUNDLED,
    });
    (await import(pathToFileURL(join(folder, "first-update.mjs")).href)).finishFirstUpdate();
  }
  const external = [...NEVER_BUNDLED, ...packagesLeftOut()];
  const options = { ...AS_CHUNKS, external, entryPoints: ["grader/cli/main.ts"] };
  return cachedBundle("cli", options, makeCommonJs);
}

/**
 * A handout does not install what only grading needs. The code that imports it never runs there.
 * @returns {string[]}
 */
function packagesLeftOut() {
  try {
    const { gradingOnly } = readJson("grader/learn/workspace/layout.json");
    const { dependencies } = readJson("package.json");
    return gradingOnly.filter((/** @type {string} */ name) => !dependencies[name]);
  } catch {
    // The build then names what is damaged.
    return [];
  }
}

/** @param {string} path from the root */
function readJson(path) {
  return JSON.parse(fs.readFileSync(join(ROOT, path), "utf8").trim());
}

/** True if the updater of release 0.1.0 has brought this kit in. */
function isFirstUpdate() {
  try {
    const { format, files, packageJson } = readJson("mcplab.lock");
    return format === 1 && files && !packageJson;
  } catch {
    // A clone has no such file, and only `update` needs one that is whole.
    return false;
  }
}
