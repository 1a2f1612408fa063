import type { Lateness } from "./adjusted.ts";
import { headingKey } from "./csv.ts";
import { minutesIn } from "./dates.ts";
import type { Records } from "./records.ts";
import { participantId, type Worksheet } from "./worksheet.ts";

const STATUS = /^(status|statut|estado|stato)$/;

/** Stores what the worksheet says with the run, so that it lasts through runs that are given none. */
export function rememberLateness(worksheet: Worksheet, { run }: Records): void {
  const record = run.get("run");
  run.put(
    "run",
    { ...record, lateness: { ...record.lateness, ...latenessIn(worksheet) } },
    { flush: true },
  );
}

/**
 * By Moodle id, and 0 for work on time. A status is like "Submitted for grading - 2 days 3 hours
 * late - Graded". In any language, the only other piece with a number is the date of an extension.
 */
export function latenessIn({ rows, columns }: Worksheet): Record<string, Lateness> {
  const [headings = [], ...people] = rows;
  const status = headings.findIndex((heading) => STATUS.test(headingKey(heading)));
  if (status < 0) return {};
  const latenessOf = (text = ""): Lateness => {
    const late = text.split(/\s-\s|\n/).find((piece) => /\d/.test(piece) && !/\d{4}/.test(piece));
    return late === undefined ? 0 : (minutesIn(late) ?? "unknown");
  };
  return Object.fromEntries(
    people.map((row) => [participantId(row[columns.identifier]), latenessOf(row[status])]),
  );
}
