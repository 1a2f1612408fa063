// What a workspace is made of: the part of a kit that a learner needs.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import * as v from "valibot";
import { isLabFolder, labIdOf } from "../../engine/course/catalogue.ts";
import { UsageError } from "../../engine/course/errors.ts";
import { FINAL_KEY, FINAL_QUESTIONS, KEPT_SKELETONS, ROOT } from "../../engine/course/paths.ts";
import { folderOf, isSource, readCode } from "../../engine/pick/code.ts";
import { skeletonsIn } from "../../engine/pick/sources.ts";
import { fieldsOf, type JsonObject } from "../../engine/wire/json.ts";
import { isLabsOwn } from "../lab-files.ts";
import { hashAt, statsAt } from "./journal.js";
import { isHandoutAt, jsonFile, jsonOf, readLock } from "./lock-file.ts";
import type { References, Selection } from "./selection.ts";

/** Path from the root, with forward slashes, to content. */
export type Files = Map<string, Buffer>;

/** Read from the kit that comes in, so that it can name files that this one has never heard of. */
const LAYOUT = "grader/learn/workspace/layout.json";

export const README = "README.md";

const NEVER_THE_KITS = /^(\.git|\.mcplab|\.cache|node_modules|mcplab\.lock)(\/|$)/i;
const KitPath = v.pipe(
  v.string(),
  v.regex(/^[\w.-]+(\/[\w.-]+)*$/),
  v.check((path) => !/(^|\/)\.+(\/|$)/.test(path) && !NEVER_THE_KITS.test(path)),
);
const Layout = v.object({
  copied: v.array(KitPath),
  /** These come with their text, so that they arrive even through the updater of release 0.1.0. */
  written: v.record(KitPath, v.string()),
  readmes: v.optional(v.object({ workspace: KitPath, handout: KitPath })),
  /** The dependencies that a handout does without. */
  gradingOnly: v.optional(v.array(v.string())),
  scripts: v.record(v.string(), v.string()),
});
type Layout = v.InferOutput<typeof Layout>;

export function layoutOf(kit: string): Layout {
  if (kit !== ROOT && !existsSync(join(kit, LAYOUT))) {
    const { copied, written, scripts } = layoutOf(ROOT);
    return { copied, written, scripts };
  }
  const layout = jsonOf(readFileSync(join(kit, LAYOUT)));
  if (v.is(Layout, layout)) return layout;
  throw new UsageError(`The kit's ${LAYOUT} is damaged, or names a path that is not the kit's.`);
}

export function workspaceFiles(
  kit: string,
  references: References,
  { labs, final = true }: Selection = {},
): Files {
  const [manifest, layout] = [packageOf(kit), layoutOf(kit)];
  const isReleased = (folder: string) =>
    references === "all" || references.map(labIdOf).includes(labIdOf(folder));
  const isChosen = (folder?: string) => !folder || (labs?.includes(labIdOf(folder)) ?? true);
  const files: Files = new Map();

  for (const path of layout.copied.flatMap((each) => entriesBelow(kit, each))) {
    const [top, folder = "", ...rest] = path.split("/");
    // The kit's labs/ may hold somebody's work. Skeletons are made afresh below.
    const isWork = top === "labs" && (!isLabFolder(folder) || !isLabsOwn(rest.join("/")));
    const isSecret =
      top === "solutions"
        ? !isReleased(folder) || rest[0] === "checks"
        : references !== "all" &&
          (path === FINAL_QUESTIONS ? !final : isOfFinal(path) || isKey(path));
    if (isWork || isSecret || !isChosen(labFolderAt(path))) continue;
    // Links are left out, so that a kit can bring in nothing from outside itself.
    if (!statsAt(join(kit, path))?.isFile()) continue;
    const content = readFileSync(join(kit, path));
    files.set(path, content);
    // From these, `reset` brings back a deleted lab.
    if (top === "labs") files.set(path.replace("labs", KEPT_SKELETONS), content);
  }

  if (typeof final !== "boolean") files.set(FINAL_QUESTIONS, final);
  // An instructor may have written their own.
  const readme = isHandoutAt(kit) ? undefined : readmeOf(kit, references);
  if (readme) files.set(README, readme);

  const skeletons = new Map([...skeletonsOf(kit)].filter(([key]) => isChosen(folderOf(key))));
  for (const [key, content] of skeletons) {
    files.set(`labs/${key}`, content);
    if (!files.has(`solutions/${key}`)) files.set(`${KEPT_SKELETONS}/${key}`, content);
  }
  refuseIncomplete(files, new Set([...skeletons.keys()].map(folderOf)));
  return new Map([...files, ...generatedFiles(layout, manifest, references)]);
}

export function readmeOf(kit: string, references: References): Buffer | undefined {
  const path = layoutOf(kit).readmes?.[references === "all" ? "workspace" : "handout"];
  return path && statsAt(join(kit, path))?.isFile() ? readFileSync(join(kit, path)) : undefined;
}

/** The folder of the lab that a path belongs to, as its work, its reference or its kept skeleton. */
export function labFolderAt(path: string): string | undefined {
  const [top = "", folder = ""] = path.split("/");
  return ["labs", "solutions", KEPT_SKELETONS].includes(top) && isLabFolder(folder)
    ? folder
    : undefined;
}

/** An instructor may keep the key to a test of their own anywhere in the kit. */
function isKey(path: string): boolean {
  return posix.basename(path) === posix.basename(FINAL_KEY);
}

export function isOfFinal(path: string): boolean {
  return path.startsWith(`${posix.dirname(FINAL_QUESTIONS)}/`);
}

/** The files that a kit does not have in the form that a workspace needs. */
export function generatedFiles(
  { written, scripts, gradingOnly = [] }: Layout,
  manifest: JsonObject,
  references: References,
): Files {
  const needed = Object.entries(fieldsOf(manifest.dependencies)).filter(
    ([name]) => references === "all" || !gradingOnly.includes(name),
  );
  const learners = {
    ...manifest,
    dependencies: manifest.dependencies && Object.fromEntries(needed),
    private: true,
    scripts,
    devDependencies: undefined,
    files: undefined,
  };
  const files = new Map(Object.entries(written).map(([path, text]) => [path, Buffer.from(text)]));
  return new Map([...files, ["package.json", jsonFile(learners)]]);
}

/** Each file and link below a path, and each empty folder, which ends in "/". */
export function entriesBelow(root: string, path: string): string[] {
  const stats = statsAt(join(root, path));
  if (!stats?.isDirectory()) return stats ? [path] : [];
  const names = readdirSync(join(root, path));
  if (names.length === 0) return [`${path}/`];
  return names.flatMap((name) => entriesBelow(root, `${path}/${name}`));
}

/** The files in a workspace's labs/ that are as the kit wrote them, keyed like "02-server/tools.ts". */
export function untouchedInLabs(workspace: string): Files {
  const untouched = Object.entries(readLock(workspace)?.files ?? {}).filter(
    ([path, hash]) =>
      path.startsWith("labs/") && v.is(KitPath, path) && hashAt(join(workspace, path)) === hash,
  );
  return new Map(
    untouched.map(([path]) => [path.slice("labs/".length), readFileSync(join(workspace, path))]),
  );
}

function skeletonsOf(kit: string): Files {
  // `zip -r handout.zip *` leaves out the kept skeletons. Those in labs/ do as well.
  const skeletons = new Map([...untouchedInLabs(kit)].filter(([key]) => isSource(key)));
  const solutions = join(kit, "solutions");
  const made = skeletonsIn(kit, existsSync(solutions) ? readCode(solutions) : new Map());
  for (const [key, { text }] of made) skeletons.set(key, Buffer.from(text));
  return skeletons;
}

/** An update removes what the kit lacks, so a part of a kit would break the workspace. */
function refuseIncomplete(files: Files, withSkeleton: Set<string>): void {
  const labs = [...files.keys()].flatMap(
    (it) => /^labs\/(.+)\/checks\/lab\.ts$/.exec(it)?.[1] ?? [],
  );
  const missing =
    ["bin/mcplab.js", "grader/cli/main.ts"].find((path) => !files.has(path)) ??
    labs.map((it) => !withSkeleton.has(it) && `the skeleton of ${it}`).find(Boolean) ??
    (labs.length === 0 && "labs");
  if (missing) throw new UsageError(`That kit is not complete: it lacks ${missing}.`);
}

function packageOf(kit: string) {
  const path = join(kit, "package.json");
  const manifest = existsSync(path) ? jsonOf(readFileSync(path)) : undefined;
  if (manifest?.bin?.mcplab && existsSync(join(kit, "labs"))) return fieldsOf(manifest);
  throw new UsageError("That is not an mcplab kit: it lacks the kit's package.json or labs/.");
}
