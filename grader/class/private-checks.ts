// An instructor's own checks: a module that exports a list of them, written like the kit's.

import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { compileFunction } from "node:vm";
import type { BuildFailure, Plugin } from "esbuild";
import * as v from "valibot";
import * as author from "../author.ts";
import { esbuild } from "../engine/build/cache.js";
import * as verdicts from "../engine/converse/failure.ts";
import type { Tester } from "../engine/converse/tester.ts";
import { UsageError } from "../engine/course/errors.ts";
import { CATEGORIES, type Lab } from "../engine/course/lab.ts";
import { pathInside, ROOT } from "../engine/course/paths.ts";
import { referenceCode } from "../engine/pick/sources.ts";
import * as channel from "../engine/run/channel.ts";
import { attempt } from "../engine/score/attempt.ts";
import { rubric } from "../engine/score/points.ts";
import { freshSeed } from "../engine/score/result.ts";

/** The name under which the checks import the vocabulary, and below which the kit's files lie. */
const KIT = "mcplab";
const AUTHOR = "grader/author.ts";

/** These stay outside the bundle, so that the checks share the grader's own classes. */
const SHARED: Record<string, object> = {
  [AUTHOR]: author,
  "grader/engine/converse/failure.ts": verdicts,
  "grader/engine/run/channel.ts": channel,
};

const Checks = v.array(
  v.looseObject({
    id: v.string(),
    title: v.string(),
    category: v.picklist(CATEGORIES),
    points: v.pipe(v.number(), v.minValue(0), v.finite()),
    rule: v.looseObject({ says: v.string() }),
    run: v.function(),
  }),
);

const kitImports: Plugin = {
  name: "kit-imports",
  setup(build) {
    build.onResolve({ filter: /^mcplab(\/|$)|^\..*\.ts$/ }, ({ path, resolveDir }) => {
      const inKit = join(ROOT, path.slice(KIT.length) || AUTHOR);
      const file = path.startsWith(KIT) ? inKit : resolve(resolveDir, path);
      const name = pathInside(ROOT, file) ?? "";
      return name in SHARED ? { path: `${KIT}/${name}`, external: true } : { path: file };
    });
  },
};

/** One script with all that the module imports, but for packages. */
export async function bundleChecks(file: string): Promise<string> {
  const { outputFiles } = await esbuild()
    .build({
      entryPoints: [file],
      absWorkingDir: ROOT,
      plugins: [kitImports],
      bundle: true,
      write: false,
      platform: "node",
      format: "cjs",
      packages: "external",
      logLevel: "silent",
    })
    .catch((error: BuildFailure) => {
      throw new UsageError(`The checks in ${file} do not build. ${error.message}`);
    });
  return outputFiles[0]?.text ?? "";
}

export function withPrivateChecks(lab: Lab<Tester>, script?: string): Lab<Tester> {
  if (script === undefined) return lab;
  const refuse = (why: string) => new UsageError(`The private checks of ${lab.folder} ${why}`);
  const fromKit = createRequire(join(ROOT, AUTHOR));
  const module = { exports: { default: undefined as unknown } };
  try {
    const load = (name: string) => SHARED[name.replace(`${KIT}/`, "")] ?? fromKit(name);
    compileFunction(script, ["module", "require"])(module, load);
  } catch (error) {
    throw refuse(`threw while loading: ${error}`);
  }
  const { issues } = v.safeParse(Checks, module.exports.default);
  if (issues) {
    const place = v.getDotPath(issues[0]) ?? "the default export";
    throw refuse(`must be a list of checks. At ${place}: ${issues[0].message}.`);
  }
  // They run last, so that the student's code cannot repeat in a public check what it heard in one.
  const added = (module.exports.default as author.Check[]).map((it) => ({
    ...it,
    early: false,
    ordinaryValues: true,
  }));
  const extended = { ...lab, checks: [...lab.checks, ...added] };
  const ids = rubric(extended).map(({ id }) => id);
  const taken = ids.find((id, at) => ids.indexOf(id) < at);
  if (taken) throw refuse(`use the id "${taken}", which another check has.`);
  return extended;
}

/** A mistake in a private check would cost the whole class its points, and look like theirs. */
export async function proveChecks(lab: Lab<Tester>, ids: string[]): Promise<void> {
  const outcomes = await attempt(lab, referenceCode(), { seed: freshSeed(), only: ids }).catch(
    (error: Error) => {
      throw new UsageError([error.message, error.cause].filter(Boolean).join(" "));
    },
  );
  for (const [id, { status, message }] of outcomes) {
    if (status !== "fail") continue;
    const cure = `Mend the check, or make solutions/${lab.folder} pass it.`;
    throw new UsageError(`The reference fails the private check "${id}": ${message}\n${cure}`);
  }
}
