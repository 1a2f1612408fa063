import * as v from "valibot";
import { Format, Id, readDataFile, refuseRepeats, Text } from "./data-file.ts";
import type { Lab } from "./lab.ts";
import { SYLLABUS } from "./paths.ts";

/** A lesson to read or a lab to do. Its id is also the name of its quiz. */
export interface Step {
  kind: "lesson" | "lab";
  id: string;
  title: string;
  /** An estimate. */
  minutes: number;
  /** The lesson or the brief, from the kit's root, with forward slashes. */
  file: string;
}

export interface LearningPath {
  id: string;
  title: string;
  summary: string;
  steps: Step[];
  minutes: number;
}

/** Labs on one subject. A lab is in one track at most. */
export interface Track {
  title: string;
  /** Their ids. */
  labs: string[];
}

export interface Syllabus {
  lessons: Step[];
  labs: Step[];
  tracks: Track[];
  paths: LearningPath[];
}

const Minutes = v.pipe(Text, v.digits("Expected a whole number."), v.transform(Number));
const Steps = v.array(v.strictObject({ id: Id, title: Text, minutes: Minutes, file: Text }));
const SyllabusFile = v.strictObject({
  format: Format,
  lessons: Steps,
  labs: Steps,
  tracks: v.optional(v.array(v.strictObject({ title: Text, labs: v.array(Id) })), () => []),
  paths: v.array(v.strictObject({ id: Id, title: Text, summary: Text, steps: v.array(Id) })),
});

export function loadSyllabus(): Syllabus {
  const { data, mistake } = readDataFile(SYLLABUS, SyllabusFile);
  const lessons = data.lessons.map((lesson): Step => ({ kind: "lesson", ...lesson }));
  const labs = data.labs.map((lab): Step => ({ kind: "lab", ...lab }));
  const all = [...lessons, ...labs];
  refuseRepeats(
    all.map(({ id }) => id),
    (at) =>
      mistake(
        at < lessons.length ? ["lessons", at] : ["labs", at - lessons.length],
        "Another lesson or lab has this id.",
      ),
  );

  const tracked = data.tracks.flatMap((track, trackIndex) =>
    track.labs.map((id, index) => ({ id, place: ["tracks", trackIndex, "labs", index] })),
  );
  const unknown = tracked.find(({ id }) => !labs.some((lab) => lab.id === id));
  if (unknown) throw mistake(unknown.place, `No lab has the id "${unknown.id}".`);
  refuseRepeats(
    tracked.map(({ id }) => id),
    (at) => mistake(tracked[at]?.place ?? [], "This lab is in a track already."),
  );

  const paths = data.paths.map((path, pathIndex) => {
    const steps = path.steps.map((id, index) => {
      const step = all.find((candidate) => candidate.id === id);
      if (step) return step;
      throw mistake(["paths", pathIndex, "steps", index], `No lesson or lab has the id "${id}".`);
    });
    return { ...path, steps, minutes: steps.reduce((sum, { minutes }) => sum + minutes, 0) };
  });
  return { lessons, labs, tracks: data.tracks, paths };
}

/** A lab as the syllabus lists it. */
export function labEntry({ id, title, minutes, folder }: Lab<never>): Omit<Step, "kind"> {
  return { id, title, minutes, file: `labs/${folder}/README.md` };
}

/** Such as "45 min", "2 h" or "1 h 30 min". */
export function duration(minutes: number): string {
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return [hours > 0 && `${hours} h`, rest > 0 && `${rest} min`].filter(Boolean).join(" ");
}
