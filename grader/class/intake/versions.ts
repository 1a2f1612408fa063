// From the versions of each file that a submission holds to the one text that is graded.

import { isTestData } from "../../engine/pick/code.ts";
import { clip } from "../../engine/wire/json.ts";
import { FINAL_ANSWERS } from "../../quiz/index.ts";
import type { Status } from "../result.ts";
import type { Layout } from "./layout.ts";
import type { Claim } from "./place.ts";

/** Null for a file that is too large to read. As under `check`, it fails only what imports it. */
export type FileText = string | null;

export interface Submission {
  status: Exclude<Status, "fault">;
  notes: string[];
  /** The texts that differ from the handout, keyed like "02-server/tools.ts". */
  files: Record<string, FileText>;
}

export interface Version extends Claim {
  text: FileText;
}

const MAX_NOTES = 5;

/** Takes each file that has one version and one place. The others are flagged and left out. */
export function chooseVersions(all: Version[], overlooked: string[], layout: Layout): Submission {
  const newest = new Set(all.flatMap(({ item, keys }) => (item.hasLaterUpload ? [] : keys)));
  const isOutdated = ({ item, keys }: Version) =>
    item.hasLaterUpload && keys.every((key) => newest.has(key));
  const versions = all.filter((version) => !isOutdated(version));

  const taken = new Map<string, Version>();
  const disputed = new Set<string>();
  const doubts = [...overlooked];
  for (const version of versions.sort((a, b) => a.item.path.localeCompare(b.item.path, "en"))) {
    const { item, keys, text } = version;
    const [key = ""] = keys;
    const rival = taken.get(key);
    if (keys.length > 1) doubts.push(`${item.path} could be ${keys.join(" or ")}.`);
    else if (!rival) taken.set(key, version);
    else if (rival.text !== text) {
      disputed.add(key);
      doubts.push(`${rival.item.path} and ${item.path} differ, and either could be ${key}.`);
    }
  }
  const sure = [...taken].filter(([key]) => !disputed.has(key));
  const files = Object.fromEntries(sure.map(([key, { text }]) => [key, text]));
  const shown = (notes: string[]) => notes.slice(0, MAX_NOTES).map((note) => clip(note, 400));
  if (doubts.length > 0) return { status: "ambiguous", notes: shown(doubts), files };

  const notes = sure.flatMap(([key, version]) => noteOn(key, version, layout) ?? []);
  if (versions.length < all.length) notes.unshift("Of two uploads, the later one was taken.");
  if (sure.length === 0) notes.push("Nothing in these labs differs from the skeleton.");
  return { status: "graded", notes: shown(notes), files };
}

function noteOn(key: string, { item, text }: Version, layout: Layout): string | undefined {
  if (key === FINAL_ANSWERS && !item.path.endsWith(key)) return `${item.path} was taken as ${key}.`;
  if (text === null) return `${item.path} is over the limit of 1 MB, so what imports it fails.`;
  if (text.trim() === "" && !isTestData(key)) return `${item.path} is empty.`;
  if (layout.isGiven(key)) return `The given file ${key} was edited, and is graded as it was sent.`;
  return undefined;
}
