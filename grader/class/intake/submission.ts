// One student's work, out of whatever they handed in.

import { encodingProblem, MAX_FILE_BYTES, MAX_FILES } from "../../engine/pick/code.ts";
import { clip } from "../../engine/wire/json.ts";
import type { Status } from "../result.ts";
import { INTAKE_LIMITS, type Item, MEGABYTE, Refusal } from "./items.ts";
import type { Layout } from "./layout.ts";
import { type Claim, OTHER_ARCHIVE, place } from "./place.ts";
import { unpack } from "./unpack.ts";

export interface Submission {
  status: Exclude<Status, "fault">;
  notes: string[];
  /** The texts that differ from the skeleton, keyed like "02-server/tools.ts". */
  files: Record<string, string>;
}

interface Version extends Claim {
  text: string;
}

const MAX_NOTES = 5;
const MAX_UNPLACED = 100;

/** `isWanted` tells the keys that this run needs. */
export async function takeSubmission(
  handedIn: Iterable<Item>,
  layout: Layout,
  isWanted: (key: string) => boolean,
): Promise<Submission> {
  try {
    const items = await unpack(handedIn, (name) => layout.labFolder(name) !== undefined);
    const { claims, spare, unplaced, hasSolutions } = place(items, layout);
    if (claims.length + spare.length === 0) throw new Refusal(whyNothing(items, hasSolutions));

    const edited = (some: Claim[]) =>
      editedVersions(
        some.filter(({ keys }) => keys.some(isWanted)),
        layout,
      );
    const versions = await edited(claims);
    const hasWork = versions.some(({ keys }) => keys.some((key) => layout.skeleton.has(key)));
    if (!hasWork) versions.push(...(await edited(spare)));

    const done = new Set(versions.flatMap(({ keys }) => keys));
    const isOwed = (key: string) => layout.isForStudents(key) && isWanted(key) && !done.has(key);
    const passedOver = spare.filter(({ keys }) => keys.some(isOwed)).map(({ item }) => item);
    return settle(versions, await overlookedWork([...passedOver, ...unplaced], layout, isOwed));
  } catch (error) {
    // The system's own errors, such as a file without read permission, have a `syscall`.
    if (!(error instanceof Refusal) && !(error as NodeJS.ErrnoException).syscall) throw error;
    return { status: "refused", notes: [clip((error as Error).message, 400)], files: {} };
  }
}

function whyNothing(items: Item[], hasSolutions: boolean): string {
  if (hasSolutions) return "Its only source files are under solutions/, which is never graded.";
  const names = items.slice(0, 3).map(({ path }) => path);
  if (names.length === 0) return "It is empty.";
  const hint = names.some((name) => OTHER_ARCHIVE.test(name))
    ? " Only zip archives are opened."
    : "";
  const more = items.length > names.length ? " and more" : "";
  return `It has no source file of any lab, only ${names.join(", ")}${more}.${hint}`;
}

async function editedVersions(claims: Claim[], layout: Layout): Promise<Version[]> {
  const { sourceMegabytes } = INTAKE_LIMITS;
  const large = claims.find(({ item }) => item.size > MAX_FILE_BYTES);
  if (large) throw new Refusal(`${large.item.path} is over 1 MB.`);
  if (claims.length > MAX_FILES) throw new Refusal(`It has over ${MAX_FILES} source files.`);
  if (claims.reduce((sum, { item }) => sum + item.size, 0) > sourceMegabytes * MEGABYTE) {
    throw new Refusal(`Its source files come to over ${sourceMegabytes} MB.`);
  }
  const versions = await Promise.all(
    claims.map(async (claim) => ({ ...claim, text: await textOf(claim.item) })),
  );
  return versions.filter(({ keys, text }) =>
    keys.every((key) => layout.skeleton.get(key)?.text !== text),
  );
}

/** Where a file counts as untouched, names what may be the work on it. A silent zero would be wrong. */
async function overlookedWork(
  unplaced: Item[],
  layout: Layout,
  isOwed: (key: string) => boolean,
): Promise<string[]> {
  if (![...layout.skeleton.keys()].some(isOwed)) return [];
  const doubts: string[] = [];
  for (const item of unplaced.slice(0, MAX_UNPLACED)) {
    if (OTHER_ARCHIVE.test(item.path)) {
      doubts.push(`${item.path} may hold work, but only zip archives are opened.`);
    } else if (item.size <= MAX_FILE_BYTES) {
      const text = await textOf(item);
      const isEdited = (key: string) => layout.skeleton.get(key)?.text !== text;
      const key = layout.resembled(text).filter(isOwed).find(isEdited);
      if (key)
        doubts.push(`${item.path} looks like work on ${key}, but has another name or place.`);
    }
  }
  return doubts;
}

async function textOf({ path, read }: Item): Promise<string> {
  const bytes = await read().catch((error: Error) => {
    throw new Refusal(`${path} cannot be read: ${error.message}`);
  });
  return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}

/** Takes each file that has one version and one place. The others are flagged and left out. */
function settle(versions: Version[], overlooked: string[]): Submission {
  const taken = new Map<string, Version>();
  const disputed = new Set<string>();
  const doubts = [...overlooked];
  for (const version of versions.toSorted((a, b) => a.item.path.localeCompare(b.item.path, "en"))) {
    const { item, keys, text } = version;
    const [key = ""] = keys;
    const rival = taken.get(key);
    // Data that a shell wrote may be UTF-16, and is seldom imported.
    const unreadable = !key.endsWith(".json") && encodingProblem(item.path, text);
    if (unreadable) doubts.push(unreadable);
    else if (keys.length > 1) doubts.push(`${item.path} could be ${keys.join(" or ")}.`);
    else if (!rival) taken.set(key, version);
    else if (rival.text !== text) {
      disputed.add(key);
      doubts.push(`${rival.item.path} and ${item.path} differ, and either could be ${key}.`);
    }
  }
  const sure = [...taken].filter(([key]) => !disputed.has(key));
  const files = Object.fromEntries(sure.map(([key, { text }]) => [key, text]));
  if (doubts.length > 0) {
    return {
      status: "ambiguous",
      notes: doubts.slice(0, MAX_NOTES).map((d) => clip(d, 400)),
      files,
    };
  }
  const blank = sure.filter(([, { text }]) => text.trim() === "").slice(0, MAX_NOTES);
  const notes = blank.map(([, { item }]) => clip(`${item.path} is empty.`, 400));
  if (sure.length === 0) notes.push("Nothing in these labs differs from the skeleton.");
  return { status: "graded", notes, files };
}
