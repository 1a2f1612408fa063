// Tells a broken install, cache or disk from a bug. Plain JavaScript that needs no package, since
// bin/start.js uses it when nothing else can run.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { diskProblem } from "../course/disk.js";
import { ROOT } from "../root.js";

const MISSING_MODULE = /^Cannot find (?:package|module) '(.+?)'/;
const CHUNK = /[\\/]cli-\w+[\\/][^\\/]+\.cjs$/;
const BROKEN_ESBUILD =
  /is needed by esbuild|installed esbuild for another platform|^Cannot start service|^spawn .*esbuild/;

/**
 * What to tell the user, if the cause of the error lies in how the kit is set up here.
 * @param {unknown} error
 * @returns {string | undefined}
 */
export function setupProblem(error) {
  if (!(error instanceof Error)) return undefined;
  const { code, message, path = "", stack = "" } = /** @type {NodeJS.ErrnoException} */ (error);
  if (code === "MCPLAB_SETUP") return message;
  if (BROKEN_ESBUILD.test(message)) return brokenInstall("esbuild");
  if (code === "ENOENT" && CHUNK.test(path)) {
    return "The cache was deleted while this command ran. Start it again.";
  }
  const missing = MISSING_MODULE.exec(message)?.[1];
  if (missing && /^[@\w][^:]*$|node_modules/.test(missing)) return brokenInstall(missing);
  // Node starts the stack of a syntax error with the file that has it.
  const damaged = error instanceof SyntaxError && /^.*node_modules.*(?=:\d+\n)/.exec(stack)?.[0];
  return damaged ? brokenInstall(damaged) : diskProblem(error);
}

/**
 * The error to throw for a build that failed. What student code can cause, such as an import of a
 * file that a package never had, stays a failure of the build.
 * @param {unknown} error
 * @param {boolean} isForStudent
 */
export function buildFault(error, isForStudent) {
  const [first] = /** @type {Partial<import("esbuild").BuildFailure>} */ (error).errors ?? [];
  if (!first) return error;
  const file = first.location?.file ?? "";
  const wanted = /^Could not resolve "(.+)"/.exec(first.text)?.[1];
  const isInPackage = file.includes("node_modules/");
  if (wanted && isLostDependency(wanted, isInPackage ? dirname(resolve(ROOT, file)) : ROOT)) {
    return setupError(brokenInstall(wanted));
  }
  if (isInPackage && (!isForStudent || wanted?.startsWith("."))) {
    return setupError(brokenInstall(file));
  }
  if (isForStudent) return error;
  const place = first.location ? `${file}:${first.location.line}: ` : "";
  return setupError(
    `A file of the kit is missing or damaged. docs/workspaces.md says how to restore it.\n${place}${first.text}`,
  );
}

/**
 * True if the package around `folder` depends on this one, and it is not installed or cannot load.
 * @param {string} specifier
 * @param {string} folder
 * @returns {boolean}
 */
function isLostDependency(specifier, folder) {
  const name = packageName(specifier);
  const manifest = join(folder, "package.json");
  const own = existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8").trim()) : {};
  if (!own.name) return folder !== dirname(folder) && isLostDependency(specifier, dirname(folder));
  if (!own.dependencies?.[name]) return false;
  const installed = (createRequire(manifest).resolve.paths(name) ?? [])
    .map((modules) => join(modules, name, "package.json"))
    .find(existsSync);
  if (!installed) return true;
  // To ask for a part that the package does not list is the importer's own mistake.
  const { exports = {}, main } = JSON.parse(readFileSync(installed, "utf8"));
  return Boolean(specifier === name ? main : exports[`.${specifier.slice(name.length)}`]);
}

/** @param {string} what a specifier, or a path in a package */
function brokenInstall(what) {
  return existsSync(join(ROOT, "node_modules"))
    ? `The package ${packageName(what)} is missing or damaged. In ${ROOT}, delete node_modules and run this command again.`
    : `The packages are not installed yet. In ${ROOT}, run: npm install`;
}

/** @param {string} what */
function packageName(what) {
  const inModules = what.replaceAll("\\", "/").replace(/^.*node_modules\//, "");
  return /^(@[^/]+\/)?[^/]*/.exec(inModules)?.[0] ?? what;
}

/**
 * Known by its code, since the bundled grader has its own copy of every class.
 * @param {string} message
 */
export function setupError(message) {
  return Object.assign(new Error(message), { code: "MCPLAB_SETUP" });
}
