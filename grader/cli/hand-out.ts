// What `init` puts into a handout: from its options, the course file, and what is out already.

import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { findLab, findLabs, labIdOf, loadLabs } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import { refuseInHandout } from "../engine/course/handout.ts";
import { displayPath, FINAL_QUESTIONS, pathInside, ROOT } from "../engine/course/paths.ts";
import { skeletonOf, solutionCode } from "../engine/pick/sources.ts";
import { layoutOf } from "../learn/workspace/contents.ts";
import type { Lock } from "../learn/workspace/lock-file.ts";
import { type Selection, sameSelection } from "../learn/workspace/selection.ts";

export interface HandoutOptions {
  course?: string;
  labs?: string;
  final?: boolean;
  release?: string;
}

/** What one assignment adds to a handout. */
interface Assigned extends Selection {
  note?: string;
}

const PATH_TO_LAB = /["'`]\.\.\/(\d+-[\w-]+)\//g;

/** `before` is the lock of the handout in `folder`, if there is one. Nothing is taken out of it. */
export async function chooseHandout(
  folder: string,
  options: HandoutOptions,
  before?: Lock,
): Promise<Assigned & { references: string[] }> {
  const released = options.release === undefined ? [] : findLabs(options.release, "--release");
  solutionCode(released);
  const earlier = Array.isArray(before?.references) ? before.references : [];
  const references = [...new Set([...earlier, ...released.map(({ folder }) => folder)])].sort();

  const isEverything = !before && (options.course ?? options.labs) === undefined;
  if (isEverything) return { references };
  const out: Selection = before ? sameSelection(before) : { labs: [], final: false };
  const added = await assigned(folder, options);
  const named = added.labs && [...added.labs, ...released.map(({ id }) => id)];
  const labs = out.labs && named && [...out.labs, ...(await withLabsBelow(named))];
  if (labs?.length === 0) {
    throw new UsageError(
      `${options.course} names no lab, and a handout needs one. Name the folder of your earlier handout, or add --labs and --final.`,
    );
  }
  return { references, labs, final: added.final || out.final, note: added.note };
}

async function assigned(folder: string, options: HandoutOptions): Promise<Assigned> {
  const typed = options.labs === undefined ? undefined : findLabs(options.labs, "--labs");
  const labs = typed?.map(({ id }) => id);
  if (options.course === undefined) return { labs: labs ?? [], final: options.final };

  refuseInHandout("init --course");
  const course = (await import("../class/course-file.ts")).readCourseFile(options.course);
  const { checks, adjust, questions } = course;
  for (const path of [options.course, ...Object.values(checks), adjust, questions]) {
    if (path !== undefined) refuseInReach(path, folder);
  }
  const hasFinal = Boolean(course.finalWeight || questions);
  // One course file may cover a whole term, and a final that is out cannot be taken back.
  if (!options.final && (labs || !hasFinal)) {
    const note = hasFinal ? "With --labs, the course file's final goes out only with --final." : "";
    return { labs: labs ?? course.labs, note };
  }
  const own = questions && (await import("../quiz/final.ts")).questionsToHandOut(questions);
  return { labs: labs ?? course.labs, final: own || true };
}

/** To leave the file out would not do: next week's handout is made from another course file. */
function refuseInReach(path: string, handout: string): void {
  const [real, kit] = [realpathSync(path), realpathSync(ROOT)];
  const published = existsSync(handout) ? [realpathSync(handout)] : [];
  const inKit = pathInside(kit, real) ?? "";
  const isNeverCopied =
    /^solutions\/[^/]+\/checks\//.test(inKit) || FINAL_QUESTIONS === `${inKit}/questions.yaml`;
  const copied = isNeverCopied ? [] : layoutOf(ROOT).copied.map((each) => join(kit, each));
  const exposed = [...copied, ...published].find((each) => pathInside(each, real) !== undefined);
  if (!exposed) return;
  throw new UsageError(
    `${displayPath(real)} is private, but what is in ${displayPath(exposed) || "."} goes to students. Move it out of there, for example to private/.`,
  );
}

/** With the labs that they import, and those whose programs they start. */
async function withLabsBelow(ids: string[]): Promise<string[]> {
  const all = new Set(ids);
  for (const id of all) {
    for (const lab of await loadLabs([id])) {
      const code = [...skeletonOf(lab).values()].map(({ text }) => text).join("\n");
      const started = [...code.matchAll(PATH_TO_LAB)].map(([, folder = ""]) => labIdOf(folder));
      for (const each of [...lab.earlier, ...started.map(findLab)]) all.add(each.id);
    }
  }
  return [...all];
}
