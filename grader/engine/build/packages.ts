import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { onExit } from "signal-exit";
import { ROOT } from "../course/paths.ts";
import { cachedBundle } from "./cache.js";

export const HEAP_MB = 256;

/**
 * All that student code finds in its environment. V8's code caches are tied to its flags, Node's
 * own too, so the limit slows every start by a third. On Linux the watchdog can see memory instead.
 */
export const STUDENT_ENV: Record<string, string> =
  process.platform === "linux" ? {} : { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` };

const PACKAGE_LOADER = "package-loader.cjs";

/** These share their classes, so they go in one bundle. */
const SDK = /^(@modelcontextprotocol\/|zod(\/|$))/;
const SERVER_SDK = ["@modelcontextprotocol/server", "@modelcontextprotocol/server/stdio", "zod"];

/** For each import specifier, the folder of the bundle that has it. */
export type PackageFolders = Map<string, string>;

/** Lets a lab's bundle in `folder` import the packages. */
export function linkPackages(folder: string, packages: PackageFolders): void {
  const loaders = [...packages].map(([name, where]) => [name, join(where, PACKAGE_LOADER)]);
  const source = `const loaders = new Map(${JSON.stringify(loaders)});
module.exports = (name) => require(loaders.get(name)).load(name);`;
  writeFileSync(join(folder, "packages.cjs"), source);
}

/** Copies the bundles into `folder`, and says where the packages are there. */
export function copyPackages(folder: string, packages: PackageFolders): PackageFolders {
  const copyOf = (where: string) => join(folder, basename(where));
  for (const where of new Set(packages.values())) {
    mkdirSync(copyOf(where));
    for (const name of readdirSync(where)) {
      writeFileSync(join(copyOf(where), name), readFileSync(join(where, name)));
    }
  }
  return new Map([...packages].map(([name, where]) => [name, copyOf(where)]));
}

/** Packages load several times sooner from a bundle. The SDK's are large, so labs share them. */
export async function bundledPackages(specifiers: Iterable<string>): Promise<PackageFolders> {
  const sdk = [...specifiers].filter((each) => SDK.test(each));
  const others = [...specifiers].filter((each) => !SDK.test(each));
  const isServer = sdk.some((each) => each.startsWith("@modelcontextprotocol/server"));
  const groups = [isServer ? [...sdk, ...SERVER_SDK] : sdk, others];
  const placed = groups.flatMap((group) =>
    group.map(async (name) => [name, await bundleOf(group)] as const),
  );
  return new Map(await Promise.all(placed));
}

const bundles = new Map<string, Promise<string>>();

/** A folder whose `PACKAGE_LOADER` has a `load(specifier)` for these packages. */
function bundleOf(specifiers: string[]): Promise<string> {
  const entries = [...new Set(specifiers)].sort().map((each) => JSON.stringify(each));
  const contents = `module.exports = {${entries.map((e) => `${e}: () => require(${e})`)}};`;
  const bundle = bundles.get(contents) ?? bundlePackages(contents);
  bundles.set(contents, bundle);
  return bundle;
}

function bundlePackages(contents: string): Promise<string> {
  const hash = createHash("sha256").update(process.version).update(contents).digest("hex");
  return cachedBundle(
    `packages.${hash.slice(0, 12)}`,
    {
      entryPoints: ["grader/engine/build/package-loader.ts"],
      stdin: { contents, resolveDir: ROOT },
      format: "cjs",
      // Less to read at each start. Names stay, and lines stay short enough for a stack trace.
      minifyWhitespace: true,
      lineLimit: 200,
      supported: { "dynamic-import": false },
    },
    makeCodeCache,
  );
}

/** If this fails there is no code cache, and the packages merely load more slowly. */
async function makeCodeCache(folder: string): Promise<void> {
  const loader = spawn(process.execPath, [join(folder, PACKAGE_LOADER)], {
    env: STUDENT_ENV,
    stdio: "ignore",
  });
  // Left alone, it would write into the workspace after the command has ended.
  const forget = onExit(() => void loader.kill("SIGKILL"));
  await once(loader, "exit").finally(forget);
}
