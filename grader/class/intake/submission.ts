// One student's work, out of whatever they handed in.

import { posix } from "node:path";
import { FINAL_ANSWERS, LOCK_FILE } from "../../engine/course/paths.ts";
import {
  decodeFile,
  MAX_FILE_BYTES,
  MAX_FILES,
  withPlainLineEnds,
} from "../../engine/pick/code.ts";
import { clip } from "../../engine/wire/json.ts";
import { hashesInLock } from "./handout.ts";
import { INTAKE_LIMITS, type Item, MEGABYTE, Refusal } from "./items.ts";
import type { Layout } from "./layout.ts";
import { type Claim, mayBeFinalAnswers, OTHER_ARCHIVE, type Placement, place } from "./place.ts";
import { unpack } from "./unpack.ts";
import { chooseVersions, type FileText, type Submission, type Version } from "./versions.ts";

type KeyTest = (key: string) => boolean;

interface Contents extends Placement {
  layout: Layout;
  /** Answers to the final under another name. */
  answers: Version[];
  isEdited(key: string, text: FileText): boolean;
}

/** Of each kind of file that is read only to see what it is. */
const MAX_EXAMINED = 100;
const SAYS_FINAL = /"quiz"\s*:\s*"final"/;

/** Opens it once. The function gives the submission as far as it concerns the keys that are wanted. */
export function openSubmission(
  handedIn: Iterable<Item>,
  layout: Layout,
): (isWanted: KeyTest) => Promise<Submission> {
  let contents: Promise<Contents> | undefined;
  return async (isWanted) => {
    try {
      contents ??= contentsOf(handedIn, layout);
      return await submissionOf(await contents, isWanted);
    } catch (error) {
      // The system's own errors, such as a file without read permission, have a `syscall`.
      if (!(error instanceof Refusal) && !(error as NodeJS.ErrnoException).syscall) throw error;
      return { status: "refused", notes: [clip((error as Error).message, 400)], files: {} };
    }
  };
}

async function contentsOf(handedIn: Iterable<Item>, layout: Layout): Promise<Contents> {
  const items = await unpack(handedIn, (name) => layout.labFolder(name) !== undefined);
  const placement = place(items, layout);
  const answers = await misnamedAnswers(items, placement);
  // A file of answers is no helper.
  const claims = placement.claims.filter(({ item }) => !answers.some((it) => it.item === item));
  if (claims.length + placement.spare.length + answers.length === 0) {
    throw new Refusal(whyNothing(items, placement.hasSolutions));
  }
  const locks = await examine(items.filter(({ path }) => posix.basename(path) === LOCK_FILE));
  const inLock = locks.flatMap(({ text }) => hashesInLock(text));
  const isEdited = (key: string, text: FileText) => !layout.isUntouched(key, text, inLock);
  return { ...placement, claims, layout, answers, isEdited };
}

async function submissionOf(contents: Contents, isWanted: KeyTest): Promise<Submission> {
  const { claims, spare, unplaced, answers, layout, isEdited } = contents;
  async function edited(some: Claim[]): Promise<Version[]> {
    const read = await readClaims(some.filter(({ keys }) => keys.some(isWanted)));
    return read.filter(({ keys, text }) => keys.every((key) => isEdited(key, text)));
  }
  const versions = await edited(claims);
  const hasWork = versions.some(({ keys }) => keys.some((key) => layout.skeleton.has(key)));
  if (!hasWork) versions.push(...(await edited(spare)));

  const done = new Set(versions.flatMap(({ keys }) => keys));
  const isOwed = (key: string) => layout.isForStudents(key) && isWanted(key) && !done.has(key);
  const passedOver = spare.filter(({ keys }) => keys.some(isOwed)).map(({ item }) => item);
  const overlooked = await overlookedWork([...passedOver, ...unplaced], contents, isOwed);
  return chooseVersions([...versions, ...answers], overlooked, layout);
}

function whyNothing(items: Item[], hasSolutions: boolean): string {
  if (hasSolutions) return "Its only source files are under solutions/, which is never graded.";
  const names = items.slice(0, 3).map(({ path }) => path);
  if (names.length === 0) return "It is empty.";
  const hint = names.some((name) => OTHER_ARCHIVE.test(name))
    ? " Only zip and tar.gz archives are opened."
    : "";
  const more = items.length > names.length ? " and more" : "";
  return `It has no source file of any lab, only ${names.join(", ")}${more}.${hint}`;
}

async function readClaims(claims: Claim[]): Promise<Version[]> {
  const { sourceMegabytes } = INTAKE_LIMITS;
  const toRead = claims.filter(({ item }) => item.size <= MAX_FILE_BYTES);
  if (claims.length > MAX_FILES) throw new Refusal(`It has over ${MAX_FILES} source files.`);
  if (toRead.reduce((sum, { item }) => sum + item.size, 0) > sourceMegabytes * MEGABYTE) {
    throw new Refusal(`Its source files come to over ${sourceMegabytes} MB.`);
  }
  return Promise.all(
    claims.map(async (claim) => ({ ...claim, text: await textOf(claim.item, claim.keys[0]) })),
  );
}

/** Found by name or by content. One that only has the name is taken so that the final flags it. */
async function misnamedAnswers(items: Item[], { claims, unplaced }: Placement): Promise<Version[]> {
  const proper = claims.filter(({ keys }) => keys.includes(FINAL_ANSWERS)).map(({ item }) => item);
  const named = items.filter((item) => mayBeFinalAnswers(item.path) && !proper.includes(item));
  const others =
    proper.length > 0 ? [] : unplaced.filter(({ path }) => /\.(json|txt)$/i.test(path));
  const examined = await examine([...new Set([...named, ...others])]);
  const found = examined.filter(({ text }) => SAYS_FINAL.test(text));
  const isLastResort = found.length + proper.length === 0 && named.length > 0;
  const taken = isLastResort ? examined.slice(0, 1) : found;
  return taken.map((each) => ({ ...each, keys: [FINAL_ANSWERS] }));
}

/** Where a file counts as untouched, names what may be the work on it. A silent zero would be wrong. */
async function overlookedWork(
  unplaced: Item[],
  { layout, isEdited }: Contents,
  isOwed: KeyTest,
): Promise<string[]> {
  if (![...layout.skeleton.keys()].some(isOwed)) return [];
  return (await examine(unplaced)).flatMap(({ item: { path }, text }) => {
    if (OTHER_ARCHIVE.test(path)) return `${path} may hold work, but it was not opened.`;
    const key = layout.resembled(text).find((each) => isOwed(each) && isEdited(each, text));
    return key ? `${path} looks like work on ${key}, but has another name or place.` : [];
  });
}

/** A file that is too large to be source has no text here. */
async function examine(items: Item[]): Promise<{ item: Item; text: string }[]> {
  const examined = [];
  for (const item of items.slice(0, MAX_EXAMINED)) {
    examined.push({ item, text: (await textOf(item)) ?? "" });
  }
  return examined;
}

async function textOf({ path, size, read }: Item, key = ""): Promise<FileText> {
  if (size > MAX_FILE_BYTES) return null;
  const bytes = await read().catch((error: Error) => {
    throw new Refusal(`${path} cannot be read: ${error.message}`);
  });
  return withPlainLineEnds(key, decodeFile(key, bytes));
}
