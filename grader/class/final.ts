import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UsageError } from "../engine/course/errors.ts";
import { FINAL_ANSWERS, type Final, scoreFinalFile } from "../quiz/index.ts";
import type { Submission } from "./intake/versions.ts";
import type { FinalScore } from "./result.ts";

/** Scores the answers in a submission. Answers that cannot be read are flagged, not marked wrong. */
export function withFinal(
  submission: Submission,
  loadFinal: () => Final,
  counts: boolean,
): Submission & { final?: FinalScore } {
  const answers = submission.files[FINAL_ANSWERS];
  if (answers === undefined) {
    const isOwed = counts && submission.status !== "refused";
    return isOwed
      ? { ...submission, notes: [...submission.notes, "No answers to the final."] }
      : submission;
  }
  const flagged = (note: string): Submission => ({
    ...submission,
    status: counts ? "ambiguous" : submission.status,
    notes: [...submission.notes, note],
  });
  if (answers === null) return flagged(`The final was not scored. ${FINAL_ANSWERS} is over 1 MB.`);
  const assessment = loadFinal();
  const folder = mkdtempSync(join(tmpdir(), "mcplab-"));
  try {
    writeFileSync(join(folder, FINAL_ANSWERS), answers);
    const {
      score,
      max,
      topics,
      questions,
      notes = [],
    } = scoreFinalFile(join(folder, FINAL_ANSWERS), assessment);
    const blanks = questions.filter(({ verdict }) => !verdict).map(({ view }) => view.topic);
    const byTopic = topics.map(({ reread: _links, ...topic }) => ({
      ...topic,
      blank: blanks.filter((id) => id === topic.topic).length,
    }));
    const final = { score, max, topics: byTopic };
    const unreadable = questions.filter(({ status }) => status === "unreadable").map((q) => q.id);
    if (unreadable.length === 0)
      return { ...submission, notes: [...submission.notes, ...notes], final };
    return { ...flagged(`Unreadable answers in the final: ${unreadable.join(", ")}.`), final };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const message = error.message.slice(Math.max(0, error.message.indexOf(FINAL_ANSWERS)));
    return flagged(`The final was not scored. ${message.slice(0, 300)}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
