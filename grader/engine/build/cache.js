// Plain JavaScript, because bin/start.js needs it before any TypeScript has been compiled.
import { createRequire } from "node:module";
import { basename, dirname, join, relative } from "node:path";
import { moveIntoPlace } from "../course/disk.js";
import { ROOT } from "../root.js";

// Importing node:fs as a module would load its streams and promises too, on every start.
const fs = process.getBuiltinModule("node:fs");

const ALWAYS_WATCHED = [
  "package.json",
  "node_modules/.package-lock.json",
  "mcplab.lock",
  "labs",
  "bin/start.js",
  "grader/engine/build/chunks.js",
];
const KEEP_OLD_MS = 24 * 60 * 60 * 1000;
const ROOM_FOR_BUNDLES = 20 * 1024 * 1024;

/** The kit's `.cache/`, or a temporary folder while that cannot be written. */
export const CACHE = chooseCache();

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
  const cached = freshBundle(name);
  if (cached) return cached;

  const { build } = esbuild();
  for (const path of [CACHE, RUNTIME]) makeFolder(path);
  const folder = fs.mkdtempSync(join(CACHE, `${name}-`));
  try {
    const isEsm = options.format === "esm";
    const { metafile, outputFiles } = await build({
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
      // Written here, so that a full disk is not taken for a fault in the code.
      write: false,
    });
    for (const { path, contents } of outputFiles) fs.writeFileSync(path, contents);
    await finish?.(folder);
    if (dirname(folder) === RUNTIME) openToAll(folder);
    const sources = Object.keys(metafile.inputs).filter((path) => !path.includes("node_modules/"));
    const labs = fs.readdirSync(join(ROOT, "labs"), { withFileTypes: true });
    const definitions = labs
      .filter((it) => it.isDirectory())
      .map((it) => `labs/${it.name}/checks/lab.ts`);
    const stamps = [...ALWAYS_WATCHED, ...definitions, ...sources].map((path) => [
      path,
      stamp(ROOT + path),
    ]);
    const outputs = fs.readdirSync(folder).map((file) => [file, stamp(join(folder, file))]);
    const manifestPath = join(CACHE, `${name}.json`);
    const draft = join(folder, "manifest.json");
    fs.writeFileSync(draft, JSON.stringify({ folder: relative(CACHE, folder), stamps, outputs }));
    if (isFolder(manifestPath)) fs.rmSync(manifestPath, { recursive: true });
    moveIntoPlace(draft, manifestPath);
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    const { buildFault } = await import("./setup-problems.js");
    throw buildFault(error, options.stdin !== undefined);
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

/**
 * The folder of a bundle, if its sources and its own files are all as they were when it was made.
 * @param {string} name
 */
export function freshBundle(name) {
  return attempt(() => {
    /** @type {{ folder: string, stamps: [string, string][], outputs: [string, string][] }} */
    const { folder, stamps, outputs } = JSON.parse(
      fs.readFileSync(join(CACHE, `${name}.json`), "utf8"),
    );
    const built = join(CACHE, folder);
    const isFresh =
      stamps.every(([path, was]) => stamp(ROOT + path) === was) &&
      outputs.every(([file, was]) => stamp(`${built}/${file}`) === was);
    return isFresh ? built : undefined;
  });
}

/** @param {string} path */
function stamp(path) {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.mtimeMs}:${stats.size}` : "absent";
}

function chooseCache() {
  const own = join(ROOT, ".cache");
  // With no room anywhere, the bundles that are there may still do.
  return hasRoom(isFolder(own) ? own : ROOT) ? own : (attempt(temporaryCache) ?? own);
}

function temporaryCache() {
  const { createHash } = process.getBuiltinModule("node:crypto");
  const user = process.getuid?.();
  const key = createHash("sha256").update(`${user}:${ROOT}`).digest("hex").slice(0, 16);
  const parent = process.getBuiltinModule("node:os").tmpdir();
  if (!hasRoom(parent)) return undefined;
  const folder = join(fs.realpathSync(parent), `mcplab-cache-${key}`);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Its name can be guessed, and what it holds is run. So nobody else may have a say in it.
  const { uid, mode } = fs.lstatSync(folder);
  if (user !== undefined && (uid !== user || mode & 0o022)) return undefined;
  // For the packages that stay outside the bundles.
  const link = join(folder, "node_modules");
  if (!fs.existsSync(link)) {
    const installed = createRequire(join(ROOT, "package.json")).resolve("esbuild/package.json");
    fs.rmSync(link, { force: true });
    fs.symlinkSync(join(installed, "../.."), link, "junction");
  }
  return folder;
}

/** @param {string} folder */
function hasRoom(folder) {
  return attempt(() => {
    fs.accessSync(folder, fs.constants.W_OK);
    const { bavail, bsize } = fs.statfsSync(folder);
    return bavail * bsize >= ROOM_FOR_BUNDLES;
  });
}

/** @param {string} path */
function makeFolder(path) {
  // Unlike a removal of any kind, this cannot take away a folder that another process just made.
  if (!isFolder(path)) attempt(() => fs.unlinkSync(path));
  fs.mkdirSync(path, { recursive: true });
}

/** @param {string} path */
function isFolder(path) {
  return attempt(() => fs.statSync(path).isDirectory());
}

/**
 * Nothing is lost with a cache, so whatever is wrong with one only means that it is not used.
 * @template T
 * @param {() => T} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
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
      // One that another user made has to stay.
      attempt(() => fs.rmSync(path, { recursive: true, force: true }));
    }
  }
}
