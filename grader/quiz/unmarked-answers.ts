// Answers that name no edition: written by hand, or by the first release. Most are for the final
// that came with that release, which an instructor may since have replaced under the same ids.

import { type ById, fitsEdition } from "./edition.ts";
import type { Final } from "./final.ts";
import { scoreAnswers } from "./score.ts";

/** The editions of final-01 to final-30 in the first release. */
const FIRST_EDITIONS = new Map(
  `06a2e130 3e593da0 2c18b80b 53018dd0 d0f8cab4 a4bedb63 50ed141d 0f165b54 ebcb80f3 28f6c501
   056de1c1 e094d47c 5a6b9118 d19a8a28 f520cb9d 4def8327 23f3d21a 45998f57 cdff9822 a9fe2c8a
   3093aa5c f0d3ed66 8bcc7f4b 806cb95b e3257e23 f2eb204f 781bc789 146200bb 9494b705 0a67c667`
    .split(/\s+/)
    .map((edition, index) => [`final-${String(index + 1).padStart(2, "0")}`, edition]),
);

/** The answered questions that the first release asked differently under the same id. */
export function doubtfulAnswers(final: Final, answers: ById): string[] {
  return final.questions
    .filter((question) => !fitsEdition(final, question, FIRST_EDITIONS.get(question.id)))
    .map(({ id }) => id)
    .filter((id) => answers[id]);
}

/** The first release wrote a line for every question, so such a file shows which there were. */
export function hasFirstReleaseIds(answers: ById): boolean {
  const ids = Object.keys(answers);
  return ids.length === FIRST_EDITIONS.size && ids.every((id) => FIRST_EDITIONS.has(id));
}

/** True if the answers suit the course's own final so much better that they must be for that. */
export function fitsCourseFinalBetter(final: Final, answers: ById): boolean {
  const doubtful = doubtfulAnswers(final, answers);
  const [ours, theirs] = [final.keyed, doubtful.length > 0 && final.replaced?.().keyed];
  if (!ours || !theirs) return false;
  const count = (questions: typeof ours, wanted: string) => {
    const scores = scoreAnswers(questions, answers, []).questions;
    return scores.filter(({ id, status }) => doubtful.includes(id) && status === wanted).length;
  };
  // One unreadable answer may be a slip of the hand, and a smaller lead may be luck.
  return (
    count(ours, "unreadable") - count(theirs, "unreadable") >= 2 ||
    count(theirs, "right") - count(ours, "right") >= Math.max(3, doubtful.length / 3)
  );
}
