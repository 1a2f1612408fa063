// Who should have handed in: a list of names, a table, or a gradebook exported from Canvas.

import { UsageError } from "../engine/course/errors.ts";
import { decimal, headingKey, readSheet, type Sheet } from "./csv.ts";
import { participantId, type Worksheet } from "./worksheet.ts";

export interface Person {
  name: string;
  canvasId?: string;
  moodleId?: string;
  /** Logins, addresses and numbers, after which a submission may be named. */
  aliases: string[];
}

export interface Roster {
  people: Person[];
  /** The assignments of a Canvas gradebook. */
  assignments: { heading: string; points: number }[];
}

const MAX_TITLE_ROWS = 10;

const HEADINGS = {
  name: /^(student|(student|full|display|sortable)?name)$/,
  first: /^(first|given|fore)(name)?$/,
  last: /^((last|family)(name)?|surname)$/,
  alias:
    /^((sis|student|canvas)?(user|login)?id|(student|id)(number|no)|identifier|(github)?(user(name)?|login)|github|netid|e?mail(address)?)$/,
};

export function readRoster(file: string): Roster {
  const sheet = readSheet(file);
  const { rows } = sheet;
  const isHeading = (cell: string) =>
    Object.values(HEADINGS).some((kind) => kind.test(headingKey(cell)));
  const top = rows.slice(0, MAX_TITLE_ROWS).findIndex((row) => row.some(isHeading));
  const roster = top < 0 ? fromList(sheet) : fromTable(rows[top] ?? [], rows.slice(top + 1));
  if (roster.people.length === 0) throw new UsageError(`${file} lists nobody.`);
  return roster;
}

/** Without headings, only "Doe, Jane" is safe to read as more than one cell. */
function fromList({ file, rows, delimiter }: Sheet): Roster {
  const names = rows.map((row) => row.filter(Boolean));
  const isName = ([, second = "", third]: string[]) =>
    !second || (delimiter === "," && !third && !/[@\d]/.test(second));
  if (!names.every(isName)) {
    throw new UsageError(`${file} needs a heading such as Name, Email or Username over a column.`);
  }
  const people = names.map((parts) => ({ name: parts.join(", ").normalize(), aliases: [] }));
  return { people, assignments: [] };
}

function fromTable(headings: string[], rows: string[][]): Roster {
  const keys = headings.map(headingKey);
  const cells = (row: string[], kind: RegExp) =>
    row.filter((cell, column) => cell && kind.test(keys[column] ?? ""));
  const isCanvas =
    keys.includes("section") &&
    keys.includes("id") &&
    keys.some((key) => /^(student|sisloginid)$/.test(key));
  const possible = rows.find((row) => row.some((cell) => headingKey(cell) === "pointspossible"));

  const people = rows.flatMap((row): Person[] => {
    const aliases = cells(row, HEADINGS.alias);
    const parts = [...cells(row, HEADINGS.first), ...cells(row, HEADINGS.last)].join(" ");
    const whole =
      headings.length === 1 ? row.filter(Boolean).join(", ") : cells(row, HEADINGS.name)[0];
    const name = (whole ?? (parts || aliases[0]))?.normalize();
    const canvasId = isCanvas ? decimal(row[keys.indexOf("id")])?.toString() : undefined;
    const isNobody = isCanvas && (!canvasId || name === "Student, Test");
    if (!name || !headingKey(name) || isNobody || `${row}` === `${headings}`) return [];
    const moodleId = /^Participant \d+$/.test(row[0] ?? "") ? participantId(row[0]) : undefined;
    return [{ name, canvasId, moodleId, aliases }];
  });
  const assignments = headings.flatMap((heading, column) => {
    const points = decimal(possible?.[column]);
    return points ? [{ heading, points }] : [];
  });
  return { people: [...new Map(people.map((p) => [JSON.stringify(p), p])).values()], assignments };
}

export function worksheetRoster({ rows, columns }: Worksheet): Roster {
  const people = rows.slice(1).map((row) => ({
    name: (row[columns.name] ?? "").normalize(),
    moodleId: participantId(row[columns.identifier]),
    aliases: row.filter((cell, at) => at === columns.identifier || /^[^\s@]+@[^\s@]+$/.test(cell)),
  }));
  return { people, assignments: [] };
}
