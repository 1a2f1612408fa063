// What a package takes from the learner's own server of lab 26.

import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import type { BuildFailure } from "esbuild";
import { esbuild } from "../../engine/build/cache.js";
import { findLab } from "../../engine/course/catalogue.ts";
import { UsageError } from "../../engine/course/errors.ts";
import { LABS } from "../../engine/course/paths.ts";
import { codeOf, isSource, isTestData, withPlainLineEnds } from "../../engine/pick/code.ts";
import { workspaceCode } from "../../engine/pick/sources.ts";
import { unfilledTodos } from "../../engine/pick/todos.ts";
import { readFiles, skeletonFiles } from "../lab-files.ts";
import type { Files } from "../workspace/contents.ts";

const [SERVER, EXAMPLES, MAIN] = ["your-server.ts", "examples.json", "main.ts"];

export interface LabWork {
  /** By their paths in the package. */
  files: Files;
  /** Those that the server imports. */
  packages: string[];
  notes: string[];
}

export async function labWork(): Promise<LabWork> {
  const lab = findLab("your-server");
  const folder = join(LABS, lab.folder);
  const own = readFiles(folder, isSource);
  const missing = [SERVER, EXAMPLES].find((name) => !own.has(name));
  if (missing) throw new UsageError(`There is no file labs/${lab.folder}/${missing}.`);
  const [todo] = unfilledTodos(codeOf(workspaceCode(), [lab]), lab);
  if (todo) {
    throw new UsageError(
      `TODO ${todo.label} at ${todo.location} is not filled in, so there is no server to start from. Fill it in, or leave out --from-lab.`,
    );
  }

  const notes: string[] = [];
  const mainIn = (files: Files) => withPlainLineEnds(MAIN, String(files.get(MAIN)));
  if (own.has(MAIN) && mainIn(own) !== mainIn(skeletonFiles(lab))) {
    notes.push(
      `You have edited ${MAIN}. The package starts in src/cli.ts, so repeat your edits there.`,
    );
  }
  own.delete(MAIN);

  const isForTests = (name: string) => name === EXAMPLES || isTestData(name);
  const files: Files = new Map(
    [...own].map(([name, content]) => [`${isForTests(name) ? "test" : "src"}/${name}`, content]),
  );
  // A helper that several labs share lies beside their folders, and so comes to lie beside src/.
  const { paths, packages } = await importsOf(folder);
  for (const path of paths) {
    if (path.startsWith("../../")) {
      throw new UsageError(
        `Your server imports ${path}, which is outside labs/. Move it into labs/${lab.folder}.`,
      );
    }
    files.set(posix.join("src", path), readFileSync(join(folder, path)));
  }
  return { files, packages, notes };
}

/** All that the server imports, directly or not. Paths start from its folder. */
async function importsOf(folder: string): Promise<{ paths: string[]; packages: string[] }> {
  const { metafile } = await esbuild()
    .build({
      absWorkingDir: folder,
      entryPoints: [SERVER],
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      write: false,
      metafile: true,
      logLevel: "silent",
    })
    .catch((failure: BuildFailure) => {
      const { location, text } = failure.errors?.[0] ?? {};
      if (!location) throw failure;
      throw new UsageError(
        `Your server does not build. ${location.file}:${location.line}: ${text}`,
      );
    });
  const packages = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports)
    .flatMap(({ path }) => (isBuiltin(path) ? [] : (/^(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [])));
  return { paths: Object.keys(metafile.inputs), packages };
}
