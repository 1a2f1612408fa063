// Which parts of a kit go into a workspace.

import { labIdOf } from "../../engine/course/catalogue.ts";
import { FINAL_QUESTIONS } from "../../engine/course/paths.ts";
import type { Lock } from "./lock-file.ts";
import { labFoldersOf } from "./renumber.ts";

/** Which references go along: all of them, or in a handout those of these lab folders. */
export type References = "all" | string[];

export interface Selection {
  /** The ids of the labs. Absent: all that the kit has. */
  labs?: string[];
  /** Whether the kit's final goes along, or the instructor's questions in its place. Absent: it does. */
  final?: boolean | Buffer;
}

/** What a workspace takes of a whole kit, so as to get nothing that was not handed out. */
export function sameSelection({ references, files, unreleased, hasOwnFinal }: Lock): Selection {
  if (references === "all") return {};
  return {
    labs: unreleased && labFoldersOf(Object.keys(files)).map(labIdOf),
    final: FINAL_QUESTIONS in files && !hasOwnFinal,
  };
}
