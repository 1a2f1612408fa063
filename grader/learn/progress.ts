import * as v from "valibot";
import { Store } from "./store.ts";

const LabProgress = v.object({
  score: v.number(),
  max: v.number(),
  /** It has had full marks at some time. A reset does not take that away. */
  passed: v.boolean(),
  /** Holds while the lab is worked on, so that a failure stays the same from save to save. */
  seed: v.number(),
  /** Of the code that got this score. */
  fingerprint: v.string(),
  /** By check id, how many steps of its hints have been shown. */
  hintsShown: v.optional(v.record(v.string(), v.number())),
  /** Release 0.1.0 stored that for one check only. */
  hints: v.optional(v.object({ check: v.string(), shown: v.number() })),
});

const Progress = v.object({
  /** The id of the chosen path of the syllabus. */
  path: v.optional(v.string()),
  /** The id of the lab that is being worked on. */
  current: v.optional(v.string()),
  labs: v.optional(v.record(v.string(), LabProgress), () => ({})),
});

export type Progress = v.InferOutput<typeof Progress>;

export const progress = new Store("progress.json", 1, Progress);

/** The lab to work on then follows from the new path. */
export function setPath(path: string | undefined): void {
  progress.update((data) => Object.assign(data, { path, current: undefined }));
}

export function setCurrent(id: string): void {
  if (progress.read().current !== id)
    progress.update((data) => Object.assign(data, { current: id }));
}

/** For a lab whose files have changed, but that cannot be graded now. */
export function forgetScore(id: string): void {
  progress.update(({ labs }) => Object.assign(labs[id] ?? {}, { score: 0, fingerprint: "" }));
}
