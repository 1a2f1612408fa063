// Moodle's offline grading worksheet. Its headings are translated, so columns are found by shape too.

import { UsageError } from "../engine/course/errors.ts";
import { decimal, headingKey, readSheet, type Sheet } from "./csv.ts";

export interface Worksheet extends Sheet {
  /** The position of each column, or -1. The first row holds the headings. */
  columns: Record<"identifier" | "name" | "group" | "grade" | "maximum" | "feedback", number>;
  isTranslated: boolean;
}

/** "Participant 17", in any language. */
export function participantId(identifier = ""): string | undefined {
  return /^\D+(\d+)$/.exec(identifier)?.[1];
}

export function readWorksheet(file: string): Worksheet {
  const sheet = readSheet(file);
  const width = sheet.rows.reduce((most, row) => Math.max(most, row.filter(Boolean).length), 0);
  const top = sheet.rows.findIndex((row) => row.filter(Boolean).length > width / 2);
  const [headings = [], ...people] = sheet.rows.slice(top);
  const titled = (...titles: string[]) =>
    headings.findIndex((heading) => titles.map(headingKey).includes(headingKey(heading)));
  const or = (column: number, otherwise: number) => (column < 0 ? otherwise : column);
  const refuse = (why: string) =>
    new UsageError(`${file} ${why}. Use the file that "Download grading worksheet" gives.`);

  const identifier = or(titled("Identifier"), 0);
  const stranger = people.find((row) => !participantId(row[identifier]));
  if (people.length === 0 || participantId(headings[identifier])) {
    throw refuse("needs a row of headings and a row for each student");
  }
  if (stranger) throw refuse(`has "${stranger[identifier]}" in place of "Participant N"`);

  // The maximum is the last column that is the same number for everyone. The grade precedes it.
  const isMaximum = (_heading: string, column: number) =>
    people.every((row) => decimal(row[column]) && row[column] === people[0]?.[column]);
  const maximum = or(titled("Maximum Grade"), headings.findLastIndex(isMaximum));
  const grade = or(titled("Grade"), maximum - 1);
  if (grade < 1 || !people.every((row) => decimal(row[maximum]))) {
    throw refuse("has no numeric maximum grade. The assignment must be graded by points");
  }
  const name = or(titled("Full name"), grade > identifier + 2 ? identifier + 1 : identifier);
  const feedback = titled(
    "Feedback comments",
    "Feedback als Kommentar",
    "Feedback par commentaires",
  );
  const isTranslated = titled("Grade") < 0;
  // In other languages, the grade follows the group if there is one, and else the status.
  const beforeGrade = headingKey(headings[grade - 1] ?? "");
  const mayBeGroup = isTranslated && grade > name + 2 && !/^e?sta[td]/.test(beforeGrade);
  const group = or(titled("Group", "Gruppe", "Groupe"), mayBeGroup ? grade - 1 : -1);
  const columns = { identifier, name, group, grade, maximum, feedback };
  return { ...sheet, rows: [headings, ...people], columns, isTranslated };
}
