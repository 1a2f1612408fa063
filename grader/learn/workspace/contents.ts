// What a workspace is made of: the part of a kit that a learner needs.

import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isLabFolder } from "../../engine/course/catalogue.ts";
import { UsageError } from "../../engine/course/errors.ts";
import { FINAL_KEY, KEPT_SKELETONS } from "../../engine/course/paths.ts";
import { readCode } from "../../engine/pick/code.ts";
import { skeletonsIn } from "../../engine/pick/sources.ts";
import { fieldsOf, parseJson } from "../../engine/wire/json.ts";
import { isLabsOwn } from "../lab-files.ts";

/** Path from the root, with forward slashes, to content. */
export type Files = Map<string, Buffer>;

/** Which references go along: all of them, or in a handout those of these lab folders. */
export type References = "all" | string[];

const COPIED = [
  ...["bin", "grader", "labs", "solutions", "course", "docs", ".vscode", ".devcontainer"],
  ...["mcplab.js", "README.md", "LICENSE", "tsconfig.json", "vitest.config.ts", "scripts/lab.ts"],
];

export function workspaceFiles(kit: string, references: References): Files {
  const manifest = packageOf(kit);
  const isReleased = (folder: string) => references === "all" || references.includes(folder);
  const files: Files = new Map();

  for (const path of COPIED.flatMap((each) => filesBelow(kit, each))) {
    const [top, folder = "", ...rest] = path.split("/");
    // The kit's labs/ may hold somebody's work. Skeletons are made afresh below.
    const isWork = top === "labs" && (!isLabFolder(folder) || !isLabsOwn(rest.join("/")));
    const isSecret =
      top === "solutions"
        ? !isReleased(folder) || rest[0] === "checks"
        : path === FINAL_KEY && references !== "all";
    if (!isWork && !isSecret) files.set(path, readFileSync(join(kit, path)));
    // From these, `reset` brings back a deleted lab.
    if (top === "labs" && !isWork) {
      files.set(path.replace("labs", KEPT_SKELETONS), readFileSync(join(kit, path)));
    }
  }

  const solutions = join(kit, "solutions");
  const skeletons = skeletonsIn(kit, existsSync(solutions) ? readCode(solutions) : new Map());
  for (const [key, { text }] of skeletons) {
    files.set(`labs/${key}`, Buffer.from(text));
    if (!files.has(`solutions/${key}`)) files.set(`${KEPT_SKELETONS}/${key}`, Buffer.from(text));
  }

  const { start, lab } = fieldsOf(manifest.scripts);
  const scripts = { start, lab, test: "node bin/mcplab.js check" };
  const learners = {
    ...manifest,
    private: true,
    scripts,
    devDependencies: undefined,
    files: undefined,
  };
  files.set("package.json", Buffer.from(`${JSON.stringify(learners, null, 2)}\n`));
  files.set(".gitignore", Buffer.from("node_modules\n.cache/\n.mcplab/\n"));
  files.set(".gitattributes", Buffer.from("* text=auto eol=lf\n"));
  return files;
}

function packageOf(kit: string) {
  const path = join(kit, "package.json");
  const manifest = existsSync(path)
    ? parseJson(new TextDecoder().decode(readFileSync(path)))
    : undefined;
  if (manifest?.bin?.mcplab && existsSync(join(kit, "labs"))) return fieldsOf(manifest);
  throw new UsageError("That is not an mcplab kit: it lacks the kit's package.json or labs/.");
}

/** Links are left out, so that a kit can bring in nothing from outside itself. */
function filesBelow(root: string, path: string): string[] {
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  return readdirSync(join(root, path)).flatMap((name) => filesBelow(root, `${path}/${name}`));
}
