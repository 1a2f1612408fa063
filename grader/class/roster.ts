// Who should have handed in: a list of names, a table, or a gradebook exported from Canvas.

import { UsageError } from "../course/errors.ts";
import { decimal, headingKey, readSheet } from "./csv.ts";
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

const HEADINGS = {
  name: /^(student|(student|full|display|sortable)?name)$/,
  first: /^(first|given|fore)(name)?$/,
  last: /^((last|family)(name)?|surname)$/,
  alias:
    /^((sis|student|canvas)?(user|login)?id|(student|id)(number|no)|identifier|(github)?(user(name)?|login)|github|netid|e?mail(address)?)$/,
};

export function readRoster(file: string): Roster {
  const { rows, delimiter } = readSheet(file);
  const known = (row: string[]) =>
    row.filter((cell) => Object.values(HEADINGS).some((kind) => kind.test(headingKey(cell))));
  const top = rows.slice(0, 10).findIndex((row) => known(row).length > 0);
  // Without headings, only "Doe, Jane" is safe to read as more than one cell.
  const mostCells = delimiter === "," ? 2 : 1;
  if (
    top < 0 &&
    rows.some((row) => row.filter(Boolean).length > mostCells || /[@\d]/.test(`${row.slice(1)}`))
  ) {
    throw new UsageError(`${file} needs a heading such as Name, Email or Username over a column.`);
  }
  const roster =
    top < 0
      ? {
          people: rows.map((row) => ({ name: row.filter(Boolean).join(", "), aliases: [] })),
          assignments: [],
        }
      : fromTable(rows[top] ?? [], rows.slice(top + 1));
  if (roster.people.length === 0) throw new UsageError(`${file} lists nobody.`);
  return roster;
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
    const canvasId = isCanvas ? row[keys.indexOf("id")] : undefined;
    const isNobody = isCanvas && (!/^\d+$/.test(canvasId ?? "") || name === "Student, Test");
    if (!name || isNobody || `${row}` === `${headings}`) return [];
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
    aliases: row.filter((cell) => /^[^\s@]+@[^\s@]+$/.test(cell)),
  }));
  return { people, assignments: [] };
}
