// Decides, from paths alone, which file of the kit each handed-in file stands for.

import { posix } from "node:path";
import { folderOf, isSource, isTestData, TEST_DATA } from "../../engine/pick/code.ts";
import { FINAL_ANSWERS } from "../../quiz/index.ts";
import { type Item, PACKED } from "./items.ts";
import { type Layout, originalName } from "./layout.ts";

export interface Claim {
  item: Item;
  /** Where it may belong, like "02-server/tools.ts". More than one: its name does not tell. */
  keys: string[];
}

export interface Placement {
  claims: Claim[];
  /** Copies of labs outside `labs/`. They count only if `labs/` holds no work. */
  spare: Claim[];
  /** What goes to no file of the kit, and yet may be work: under another name, or in an archive. */
  unplaced: Item[];
  /** There is a `solutions/` folder, which is never taken. */
  hasSolutions: boolean;
}

export const OTHER_ARCHIVE = /\.(tar|t?gz|bz2|xz|zst|rar|7z)$/i;

const CONFIGURATION = /(^|\/)(package(-lock)?|[tj]sconfig[^/]*|biome)\.json$|\.config\.[mc]?[tj]s$/;

/** In a lab whose work is an npm package. */
const LABS_OWN_PACKAGE = /^\d+-[^/]+\/package\/package\.json$/;

/** In a lab's folder, a script of such a name is a helper that the student's code may import. */
const OWN_SETTINGS = /^\d+-[^/]+\/.*\.config\.[mc]?[tj]s$/;

/** True for what `grade` takes and `pack` packs. */
export function isWork(key: string): boolean {
  if (isTestData(key)) return true;
  const isLabsOwn = LABS_OWN_PACKAGE.test(key) || OWN_SETTINGS.test(key);
  return isSource(key) && (!CONFIGURATION.test(key) || isLabsOwn);
}

/** True for "final_answers.json", "Final answers.json.txt" and the like. */
export function mayBeFinalAnswers(path: string): boolean {
  const isNamedSo = /final[ ._-]*answer/i.test(posix.basename(path));
  return isNamedSo && !/\.[mc]?[tj]s$/i.test(path) && !isTestData(path);
}

export function place(items: Item[], layout: Layout): Placement {
  const roots = [...new Set(items.flatMap(({ path }) => rootOf(path, layout) ?? []))];
  // The longest first, so that each file goes to the nearest root above it.
  roots.sort((a, b) => b.length - a.length);
  const hasLabs = roots.some(isLabs);
  const placement: Placement = { claims: [], spare: [], unplaced: [], hasSolutions: false };
  const loose: Item[] = [];
  const inRoots = new Map(roots.map((root): [string, Item[]] => [root, []]));

  for (const item of items.filter(
    ({ path }) => isTestData(path) || isSource(posix.basename(path)),
  )) {
    const root = roots.find((each) => item.path.startsWith(each));
    if (originalName(posix.basename(item.path)) === FINAL_ANSWERS && !isTestData(item.path)) {
      placement.claims.push({ item, keys: [FINAL_ANSWERS] });
    } else if (root !== undefined) inRoots.get(root)?.push(item);
    else if (!isInWorkspace(item.path, roots)) loose.push(item);
  }
  for (const [root, inRoot] of inRoots) {
    if (isSolutions(root)) placement.hasSolutions = true;
    else {
      const claims = hasLabs && !isLabs(root) ? placement.spare : placement.claims;
      claims.push(...placeInRoot(root, inRoot, layout));
    }
  }
  placement.claims.push(...placeLoose(loose, layout));

  const known = placement.claims.filter(({ keys }) => keys.some((key) => layout.skeleton.has(key)));
  const placed = new Set([...known, ...placement.spare].map(({ item }) => item));
  placement.unplaced = items.filter((item) => !placed.has(item) && mayBeWork(item.path, roots));
  return placement;
}

function mayBeWork(path: string, roots: string[]): boolean {
  if (isTestData(path)) return false;
  const root = roots.find((each) => path.startsWith(each));
  // A tarball in a workspace is what `update` was given.
  if (OTHER_ARCHIVE.test(path)) {
    return !PACKED.test(path) && !roots.some((each) => isBeside(path, each));
  }
  if (root === undefined ? isInWorkspace(path, roots) : isSolutions(root)) return false;
  return isWork(path.slice(root?.length).replace(/\.(txt|[tj]sx)$/i, ".ts"));
}

/** The folder that holds the lab's folder in which this file lies, with its last slash. */
function rootOf(path: string, layout: Layout): string | undefined {
  const folders = path.split("/").slice(0, -1);
  // Test data may have a folder of any name.
  const above = folders.slice(0, isTestData(path) ? folders.indexOf(TEST_DATA) : undefined);
  const at = above.findLastIndex((name) => layout.labFolder(name));
  if (at < 0 || !isWork(path.split("/").slice(at).join("/"))) return undefined;
  return folders.slice(0, at).reduce((root, name) => `${root}${name}/`, "");
}

function isLabs(root: string): boolean {
  return /(^|\/)labs\/$/i.test(root);
}

/** A clone of the kit has the references, and other correct answers among its tests. */
function isSolutions(root: string): boolean {
  return /\/(solutions|tests\/styles)\/$/i.test(root);
}

function isBeside(path: string, root: string): boolean {
  return isLabs(root) && posix.dirname(path) === posix.dirname(root);
}

/** In a folder beside `labs/`, such as the kit's own `grader/`. */
function isInWorkspace(path: string, roots: string[]): boolean {
  return roots.filter(isLabs).some((root) => {
    const workspace = posix.join(root, "..", "/");
    return path.startsWith(workspace) && path.includes("/", workspace.length);
  });
}

function placeInRoot(root: string, items: Item[], layout: Layout): Claim[] {
  const exact = items.map((item) => {
    const [first = "", ...rest] = item.path.slice(root.length).split("/");
    const folder = rest.length > 0 ? layout.labFolder(first) : undefined;
    return { item, folder, key: [folder ?? first, ...rest].join("/") };
  });
  const present = new Set(exact.map(({ key }) => key));
  return exact
    .filter(({ key }) => isWork(key))
    .flatMap(({ item, folder, key }) => {
      if (layout.skeleton.has(key)) return { item, keys: [key] };
      // Renamed, or one folder too high. A file of the proper name in the proper place wins.
      const isNearby = key.split("/").length === (folder ? 2 : 1);
      const meant = layout
        .named(posix.basename(key), folder)
        .filter((each) => isNearby && layout.isForStudents(each) && !present.has(each));
      return (meant.length > 0 ? meant : [key]).map((each) => ({ item, keys: [each] }));
    });
}

/** Files in no lab's folder go by their names. A helper goes wherever its neighbours went. */
function placeLoose(items: Item[], layout: Layout): Claim[] {
  const named = items.map((item) => ({
    item,
    keys: isTestData(item.path) ? [] : layout.named(posix.basename(item.path)),
  }));
  // A package.json may as well be the workspace's, so only its neighbours can tell.
  const tells = ({ path }: Item) => isWork(originalName(posix.basename(path)));
  const certain = named.filter(
    ({ item, keys }) => tells(item) && keys.length === 1 && layout.isForStudents(`${keys}`),
  );
  const labsByFolder = new Map<string, Set<string>>();
  for (const { item, keys } of certain) {
    const from = folderPart(item.path);
    labsByFolder.set(from, (labsByFolder.get(from) ?? new Set()).add(folderOf(`${keys}`)));
  }

  return named.flatMap(({ item, keys }): Claim[] => {
    if (certain.some((each) => each.item === item)) return [{ item, keys }];
    const nearby = keys.filter((key) =>
      labsByFolder.get(folderPart(item.path))?.has(folderOf(key)),
    );
    if (nearby.length > 0) return [{ item, keys: nearby }];
    if (!tells(item) && !isTestData(item.path)) return [];
    const asHelper = [...labsByFolder]
      .filter(([from]) => item.path.startsWith(from))
      .flatMap(([from, labs]) => [...labs].map((lab) => `${lab}/${item.path.slice(from.length)}`))
      .flatMap((key) =>
        isTestData(key)
          ? key
          : [key, posix.join(posix.dirname(key), originalName(posix.basename(key)))],
      )
      .filter(isWork);
    if (asHelper.length === 0 && keys.length > 0) return [{ item, keys }];
    return [...new Set(asHelper)].map((key) => ({ item, keys: [key] }));
  });
}

function folderPart(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}
