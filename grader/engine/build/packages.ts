import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../course/paths.ts";
import { cachedBundle } from "./cache.js";

export const HEAP_MB = 256;

/**
 * All that student code finds in its environment. V8's code caches are tied to its flags, Node's
 * own too, so the limit slows every start by a third. On Linux the watchdog can see memory instead.
 */
export const STUDENT_ENV: Record<string, string> =
  process.platform === "linux" ? {} : { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` };

export const PACKAGE_LOADER = "package-loader.cjs";

/** Lets a lab's bundle in `folder` import the packages in `packageFolder`. */
export function linkPackages(folder: string, packageFolder: string): void {
  const loader = JSON.stringify(join(packageFolder, PACKAGE_LOADER));
  writeFileSync(join(folder, "packages.cjs"), `module.exports = require(${loader}).load;`);
}

const bundles = new Map<string, Promise<string>>();

/**
 * A folder whose `PACKAGE_LOADER` has a `load(specifier)` for these packages. They go in one bundle,
 * made once per set, so that they share their classes and load several times sooner.
 */
export function bundledPackages(specifiers: Iterable<string>): Promise<string> {
  const entries = [...specifiers].sort().map((each) => JSON.stringify(each));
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
    async (built) => {
      // If this fails there is no code cache, and the packages merely load more slowly.
      await once(
        spawn(process.execPath, [join(built, PACKAGE_LOADER)], {
          env: STUDENT_ENV,
          stdio: "ignore",
        }),
        "exit",
      );
    },
  );
}
