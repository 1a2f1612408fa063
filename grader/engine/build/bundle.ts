import { existsSync } from "node:fs";
import { basename, join, posix, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { BuildFailure, Message } from "esbuild";
import type { Lab } from "../course/lab.ts";
import { displayPath, LABS, ROOT } from "../course/paths.ts";
import { type Code, isView } from "../pick/code.ts";
import { REQUIRE_BANNER } from "./cache.js";
import { BUILD_SECONDS, compile } from "./compiler.ts";
import { COMPUTED_IMPORT, studentImports } from "./imports.ts";
import { bundledPackages, type PackageFolders } from "./packages.ts";
import { type Locate, locator } from "./positions.ts";

/** A lab's code, ready to run: `harness.mjs`, `NAME.mjs` for each program, and its views. */
export interface Bundle {
  files: Map<string, string>;
  /** The packages that it imports, and none that the lab does not allow. */
  packages: PackageFolders;
  locate: Locate;
}

/** Why the student's code cannot be built. */
export interface BuildProblem {
  problem: string;
  location?: string;
  /** The compiler had to be stopped. */
  hung?: boolean;
}

const TOO_COMPLEX = `Some expression is too long or too deeply nested: the compiler ran out of stack, or of its ${BUILD_SECONDS} seconds.`;

/** Left to run time, these would get round the rules on imports. */
const COMPUTED_IMPORTS = [
  "unsupported-dynamic-import",
  "unsupported-require-call",
  "indirect-require",
];

const BROKEN_IMPORT =
  /^(No matching export|Ambiguous import|Detected cycle|There is no file|Could not resolve)| cannot be used: /;

/** Directly in the lab's folder, and a name that any disk takes. */
const PLAIN_NAME = /^[\w-]{1,64}\.html$/;

let latest: { lab: Lab; code: Code; bundle: Promise<Bundle | BuildProblem> } | undefined;

/** The same code is often run twice in a row, for one check and then for all. It is built once. */
export function bundleLab(lab: Lab, code: Code): Promise<Bundle | BuildProblem> {
  if (latest?.lab !== lab || latest.code !== code) latest = { lab, code, bundle: build(lab, code) };
  return latest.bundle;
}

async function build(lab: Lab, code: Code): Promise<Bundle | BuildProblem> {
  const harness = "checks/harness.ts";
  const hasHarness = existsSync(join(LABS, lab.folder, harness));
  const mains = Object.entries({ ...(hasHarness && { harness }), ...lab.programs });
  const packages = new Set<string>();
  const views = [...code].filter(
    ([key]) => isView(key) && PLAIN_NAME.test(posix.relative(lab.folder, key)),
  );
  for (const [, { problem }] of views) if (problem) return { problem };
  try {
    const outputFiles = await compile({
      entryPoints: mains.map(([out, main]) => ({ out, in: join(LABS, lab.folder, main) })),
      inject: [join(ROOT, "grader/engine/build/prelude.ts")],
      plugins: [studentImports(lab, code, packages)],
      absWorkingDir: ROOT,
      outdir: ROOT,
      outExtension: { ".js": ".mjs" },
      bundle: true,
      platform: "node",
      format: "esm",
      target: "node20",
      banner: { js: REQUIRE_BANNER },
      sourcemap: "linked",
      sourcesContent: false,
      sourceRoot: pathToFileURL(ROOT).href,
      tsconfigRaw: {},
      logLevel: "silent",
      logOverride: Object.fromEntries(COMPUTED_IMPORTS.map((id) => [id, "error"] as const)),
    });
    if (!outputFiles) return { problem: TOO_COMPLEX, hung: true };
    const files = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
    for (const [key, { text }] of views) files.set(posix.basename(key), text);
    return { files, packages: await bundledPackages(packages), locate: locator(lab, files, code) };
  } catch (error) {
    const [first] = (error as Partial<BuildFailure>).errors ?? [];
    if (!first) throw error;
    return explain(first, code);
  }
}

function explain({ id, text: said, location }: Message, code: Code): BuildProblem {
  const text = COMPUTED_IMPORTS.includes(id)
    ? "An import must name its file or package in plain text."
    : said;
  const path = location && resolve(ROOT, location.file);
  const isStudents = [...code.values()].some((file) => file.path === path);
  if (path && isStudents)
    return { problem: text, location: `${displayPath(path)}:${location.line}` };
  // In the kit's own files, only an import of the student's files or packages can be their doing.
  if (BROKEN_IMPORT.test(text)) return { problem: text };
  if (text === COMPUTED_IMPORT) return { problem: text };
  throw new Error(`${location?.file}:${location?.line}: ${text}`);
}
