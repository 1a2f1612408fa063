import { readFileSync } from "node:fs";
import * as v from "valibot";
import { SYLLABUS } from "../engine/course/paths.ts";
import type { Track } from "../engine/course/syllabus.ts";
import { keepFact, keptFact } from "./kit-facts.ts";

const KeptTracks = v.object({
  /** The text that they were read from. */
  syllabus: v.string(),
  tracks: v.array(v.object({ title: v.string(), labs: v.array(v.string()) })),
});

/** The syllabus's tracks. They are kept, since parsing it would be most of the work of `list`. */
export async function readTracks(): Promise<Track[]> {
  const syllabus = readFileSync(SYLLABUS, "utf8");
  const kept = keptFact("tracks", KeptTracks);
  if (kept?.syllabus === syllabus) return kept.tracks;
  const { tracks } = (await import("../engine/course/syllabus.ts")).loadSyllabus();
  return keepFact("tracks", { syllabus, tracks }).tracks;
}

/** The labs under the titles of their tracks. Each track comes where its first lab does. */
export function byTrack<Lab extends { id: string }>(
  labs: Lab[],
  tracks: Track[],
): [string, Lab[]][] {
  const others = tracks.length > 0 ? "Other labs" : "Labs";
  const groups = new Map<string, Lab[]>();
  for (const lab of labs) {
    const title = tracks.find((track) => track.labs.includes(lab.id))?.title ?? others;
    groups.set(title, [...(groups.get(title) ?? []), lab]);
  }
  return [...groups];
}
