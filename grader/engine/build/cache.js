// Plain JavaScript, because bin/mcplab.js needs it before any TypeScript has been compiled.
import { createRequire } from "node:module";
import { basename, dirname, join, relative } from "node:path";
import { ROOT } from "../root.js";

// Importing node:fs as a module would load its streams and promises too, on every start.
const fs = process.getBuiltinModule("node:fs");

const CACHE = join(ROOT, ".cache");
const ALWAYS_WATCHED = ["package.json", "node_modules/.package-lock.json", "labs", "bin/mcplab.js"];
const KEEP_OLD_MS = 24 * 60 * 60 * 1000;

/** All of the kit that student code needs to read. It holds no check, solution or package. */
export const RUNTIME = join(CACHE, "sandbox");

/** Lets CommonJS code inside an ES module bundle call `require`. */
export const REQUIRE_BANNER =
  'import { createRequire as __createRequire } from "node:module";' +
  "const require = __createRequire(import.meta.url);";

/**
 * Required, not imported: an import scans the whole package for its exports first.
 * @returns {typeof import("esbuild")}
 */
export const esbuild = () => createRequire(import.meta.url)("esbuild");

/**
 * Bundles the kit's own code, unless none of its files changed since the last time.
 * Each build gets a new folder, so processes that run side by side never see half of one.
 * @param {string} name "sandbox/NAME" puts it in `RUNTIME`
 * @param {import("esbuild").BuildOptions} options
 * @param {(folder: string) => Promise<void>} [finish] runs before anyone else can use the folder
 * @returns {Promise<string>} the folder that holds the output
 */
export async function cachedBundle(name, options, finish) {
  const manifestPath = join(CACHE, `${name}.json`);
  const cached = freshFolder(manifestPath);
  if (cached) return cached;

  fs.mkdirSync(RUNTIME, { recursive: true });
  const folder = fs.mkdtempSync(join(CACHE, `${name}-`));
  try {
    const isEsm = options.format === "esm";
    const { metafile } = await esbuild().build({
      absWorkingDir: ROOT,
      bundle: true,
      platform: "node",
      target: "node20",
      logLevel: "silent",
      outExtension: { ".js": isEsm ? ".mjs" : ".cjs" },
      banner: { js: isEsm ? REQUIRE_BANNER : "" },
      ...options,
      outdir: folder,
      metafile: true,
    });
    await finish?.(folder);
    if (dirname(folder) === RUNTIME) openToAll(folder);
    const sources = Object.keys(metafile.inputs).filter((path) => !path.includes("node_modules/"));
    const labs = fs.readdirSync(join(ROOT, "labs"), { withFileTypes: true });
    const definitions = labs
      .filter((it) => it.isDirectory())
      .map((it) => `labs/${it.name}/checks/lab.ts`);
    const stamps = [...ALWAYS_WATCHED, ...definitions, ...sources].map((path) => [
      path,
      stamp(path),
    ]);
    const draft = join(folder, "manifest.json");
    fs.writeFileSync(draft, JSON.stringify({ folder: relative(CACHE, folder), stamps }));
    fs.renameSync(draft, manifestPath);
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  removeOldBuilds(name);
  return folder;
}

/**
 * Student code may run as another user.
 * @param {string} folder
 */
function openToAll(folder) {
  const files = fs.readdirSync(folder).map((file) => join(folder, file));
  for (const path of [RUNTIME, folder, ...files]) fs.chmodSync(path, 0o755);
}

/** @param {string} manifestPath */
function freshFolder(manifestPath) {
  if (!fs.existsSync(manifestPath)) return undefined;
  /** @type {{ folder: string, stamps: [string, string][] }} */
  const { folder, stamps } = JSON.parse(fs.readFileSync(manifestPath, "utf8"));
  const isFresh = stamps.every(([path, was]) => stamp(path) === was);
  return isFresh && fs.existsSync(join(CACHE, folder)) ? join(CACHE, folder) : undefined;
}

/** @param {string} path */
function stamp(path) {
  const stats = fs.statSync(ROOT + path, { throwIfNoEntry: false });
  return stats ? `${stats.mtimeMs}:${stats.size}` : "absent";
}

/**
 * Recent builds stay, since a running process may still load a part of one.
 * @param {string} name
 */
function removeOldBuilds(name) {
  const [parent, prefix] = [dirname(join(CACHE, name)), `${basename(name)}-`];
  for (const entry of fs.readdirSync(parent).filter((each) => each.startsWith(prefix))) {
    const path = join(parent, entry);
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > KEEP_OLD_MS) {
      fs.rmSync(path, { recursive: true, force: true });
    }
  }
}
