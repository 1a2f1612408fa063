// The bundled grader is many files, so that a command loads only its own code. esbuild splits only
// ES modules, and V8's code cache takes only scripts. So each file is made CommonJS after the split.
// Plain JavaScript, because bin/start.js needs it before any TypeScript has been compiled.
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { esbuild } from "./cache.js";
import { runWithCodeCache } from "./code-cache.js";

const fs = process.getBuiltinModule("node:fs");

/** @type {import("esbuild").BuildOptions} */
export const AS_CHUNKS = {
  format: "esm",
  splitting: true,
  outExtension: { ".js": ".cjs" },
  banner: {},
  define: { "import.meta": "__meta" },
  supported: { "top-level-await": false },
};

/** @param {string} folder holds what was built with `AS_CHUNKS` */
export async function makeCommonJs(folder) {
  const converted = fs.readdirSync(folder).map(async (name) => {
    const { code } = await esbuild().transform(fs.readFileSync(join(folder, name)), {
      format: "cjs",
      target: "node20",
      supported: { "dynamic-import": false },
      // Less to read at each start. Names stay, and lines stay short enough for a stack trace.
      minifyWhitespace: true,
      lineLimit: 200,
      logLevel: "silent",
    });
    fs.writeFileSync(join(folder, name), code);
  });
  await Promise.all(converted);
}

/**
 * @param {string} folder
 * @param {string} entry the file to run first
 */
export function runChunks(folder, entry) {
  const requirePackage = createRequire(join(folder, entry));
  /** @type {Map<string, ReturnType<typeof runWithCodeCache>>} */
  const chunks = new Map();

  /** @param {string} specifier */
  function require(specifier) {
    if (!specifier.startsWith("./")) return requirePackage(specifier);
    let chunk = chunks.get(specifier);
    if (!chunk) {
      const path = join(folder, specifier);
      chunk = runWithCodeCache(path, { require, __meta: { url: pathToFileURL(path).href } });
      chunk.exports = withPlainFunctions(chunk.exports);
      chunks.set(specifier, chunk);
    }
    return chunk.exports;
  }

  process.on("exit", () => {
    for (const chunk of chunks.values()) chunk.saveCache();
  });
  require(`./${entry}`);
}

/**
 * esbuild exports through two getters, which would run at each call from another chunk.
 * @param {object} exports
 */
function withPlainFunctions(exports) {
  const functions = Object.entries(exports).filter(([, value]) => typeof value === "function");
  return Object.setPrototypeOf(Object.fromEntries(functions), exports);
}

// A chunk has no `import()` of its own, so its copy of this file takes the one of the original.
/** @type {typeof globalThis & { mcplabImport?: (url: string) => Promise<any> }} */
const shared = globalThis;
shared.mcplabImport ??= (url) => import(url);

/** Loads an ES module that is not a part of the bundle. */
export const importFile = shared.mcplabImport;
