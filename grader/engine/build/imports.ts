import { isBuiltin } from "node:module";
import { extname, posix, resolve } from "node:path";
import type { OnResolveArgs, OnResolveResult, Plugin } from "esbuild";
import type { Lab } from "../course/lab.ts";
import { LABS, pathInside, ROOT } from "../course/paths.ts";

import {
  type Code,
  encodeFile,
  folderOf,
  isReachable,
  isSource,
  isTestData,
  isView,
  readProblem,
} from "../pick/code.ts";

import { nestsTooDeeply } from "../wire/json.ts";
import { withHooks } from "./hooks.ts";

export const COMPUTED_IMPORT = "An import of a computed path is refused: name the file in full.";

const MAX_SOURCE_DEPTH = 1000;
const NODE_MODULE = resolve(ROOT, "grader/engine/build/node-module.ts");

/**
 * Decides what every import means. Student files come from `code` and never from the disk, so an
 * import can reach nothing else. The packages that are used end up in `packages`.
 */
export function studentImports(lab: Lab, code: Code, packages: Set<string>): Plugin {
  const labs = [...lab.earlier, lab];
  const allowedPackages = [...new Set(labs.flatMap((each) => each.packages ?? []))];
  const kitFiles = new Set<string>();

  function fromStudent(specifier: string, importer: string): OnResolveResult {
    if (!specifier.startsWith(".")) {
      const isAllowed = allowedPackages.some((name) => `${specifier}/`.startsWith(`${name}/`));
      if (isAllowed && !/\.\.|\\/.test(specifier)) return toPackage(specifier);
      const allowed = ["Node's own modules", ...allowedPackages].join(", ");
      return refuse(`This lab may not import "${specifier}". It may use ${allowed}.`);
    }
    const key = posix.join(posix.dirname(importer), specifier);
    if (key.startsWith("../") || key.includes("/checks/")) {
      return refuse(`"${specifier}" is refused: import only your own source files under labs/.`);
    }
    if (!isReachable(lab, key)) {
      return refuse(`"${specifier}" is refused: ${lab.folder} does not build on ${folderOf(key)}.`);
    }
    return toStudentFile(key);
  }

  function fromKit({ path, resolveDir, kind }: OnResolveArgs): OnResolveResult {
    if (kind !== "entry-point" && /^[@\w][^:]*$/.test(path)) return toPackage(path);
    const file = resolve(resolveDir, path);
    const key = pathInside(LABS, file);
    if (key && isSource(key)) return toStudentFile(key);
    kitFiles.add(file);
    return { path: file };
  }

  function toStudentFile(key: string): OnResolveResult {
    const spellings = [key, key.replace(/js$/, "ts"), `${key}.ts`, `${key}.js`, `${key}/index.ts`];
    const found = spellings.find((each) => code.has(each));
    if (isView(key)) return refuse(`${key} is HTML, which Node cannot import. Read it as a file.`);
    const notRead = readProblem(code, found ?? key);
    if (notRead) return refuse(notRead);
    if (!found) return refuse(`There is no file ${key}. (Links are not followed.)`);
    return { path: code.get(found)?.path, pluginData: found };
  }

  function toPackage(specifier: string): OnResolveResult {
    packages.add(specifier);
    return { path: specifier, namespace: "package" };
  }

  return {
    name: "student-imports",
    setup(build) {
      build.onResolve({ filter: /./ }, (args) => {
        if (args.pluginData && /^(node:)?module$/.test(args.path)) {
          kitFiles.add(NODE_MODULE);
          return { path: NODE_MODULE };
        }
        if (isBuiltin(args.path) || args.namespace === "package") return { external: true };
        return args.pluginData ? fromStudent(args.path, args.pluginData) : fromKit(args);
      });
      build.onLoad({ filter: /./, namespace: "package" }, ({ path }) => ({
        contents: `module.exports = require("./packages.cjs")(${JSON.stringify(path)});`,
      }));
      build.onLoad({ filter: /./, namespace: "file" }, ({ path, pluginData: key }) => {
        const file = code.get(key);
        // For an import with a variable in it, esbuild finds files without asking `onResolve`.
        if (!file) return kitFiles.has(path) ? undefined : refuse(COMPUTED_IMPORT);
        if (nestsTooDeeply(file.text, MAX_SOURCE_DEPTH)) {
          const text = `Its brackets nest over ${MAX_SOURCE_DEPTH} levels deep, which is the limit.`;
          return { errors: [{ text, location: { file: path, line: 1 } }] };
        }
        const text = isTestData(key)
          ? new TextDecoder().decode(encodeFile(key, file.text))
          : file.text;
        if (extname(path) === ".json") return { contents: text, loader: "json" };
        return { contents: withHooks(text), loader: "ts", pluginData: key };
      });
    },
  };
}

function refuse(text: string): OnResolveResult {
  return { errors: [{ text }] };
}
