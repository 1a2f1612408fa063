// Who should have handed in: a list of names, a table, or a gradebook exported from Canvas.

import { UsageError } from "../engine/course/errors.ts";
import { decimal, headingKey, readSheet, type Sheet } from "./csv.ts";
import { GROUP_WORDS, wordsOf } from "./names.ts";
import { participantId, type Worksheet } from "./worksheet.ts";

export interface Person {
  name: string;
  canvasId?: string;
  moodleId?: string;
  /** Logins, addresses and numbers, after which a submission may be named. */
  aliases: string[];
  /** Never empty. */
  groups?: string[];
}

export interface Roster {
  people: Person[];
  /** The assignments of a Canvas gradebook. */
  assignments: CanvasColumn[];
}

export interface CanvasColumn {
  heading: string;
  points?: number;
  /** By Canvas id. */
  cells: Record<string, string>;
}

const MAX_TITLE_ROWS = 10;

const anyOf = (...forms: string[]) => new RegExp(`^(${forms.join("|")})$`);

/** As `headingKey` spells them: English first, then German, French, Spanish, Italian and Dutch. */
const HEADINGS = {
  name: anyOf(
    "student|(student|full|display|sortable)?name",
    "(vollständiger|voller)name|(student|teilnehmer)in|studierender?|teilnehmer",
    "nom(complet)?|(nom(et)?pr[eé]nom|pr[eé]nom(et)?nom)|[eé]tudiante?|nombre|nome|naam",
  ),
  first: anyOf("(first|given|fore)(name)?", "vornamen?|pr[eé]noms?|voornaam"),
  last: anyOf(
    "(last|family)(name)?|surname",
    "(nach|familien|zu)name|nomdefamille|apellidos?|cognome|achternaam",
  ),
  group: anyOf(
    `(project|projekt)?(${GROUP_WORDS})(n?name|number|no|nr)?`,
    "nomd(u|e)(groupe|léquipe)",
  ),
  /** Such a cell may list several, as in Moodle's table of participants. */
  groups: anyOf(`(${GROUP_WORDS})[sn]`),
  alias: anyOf(
    "(sis|student|canvas)?(user|login)?id|(student|id)(number|no)|identifier",
    "(github)?(user(name)?|login)|github|netid|e?mail(address)?",
    "e?mailadresse|matr(ikel)?(nummer|nr)|(benutzer|anmelde)name",
    "(adresse(de)?)?(courriel|e?mail)|identifiant|nomdutilisateur|(num[eé]ro|no?)d?([eé]tudiant|identification)",
    "idnummer|correo(electrónico)?",
  ),
};

export function readRoster(file: string): Roster {
  const sheet = readSheet(file);
  const { rows } = sheet;
  const top = headingRow(rows.slice(0, MAX_TITLE_ROWS));
  const roster = top < 0 ? fromList(sheet) : fromTable(rows[top] ?? [], rows.slice(top + 1));
  if (roster.people.length === 0) throw new UsageError(`${file} lists nobody.`);
  return roster;
}

/** The row with the most headings, or -1. A title such as "ID,4711" has a heading in it too. */
function headingRow(rows: string[][]): number {
  const isHeading = (cell = "") =>
    Object.values(HEADINGS).some((kind) => kind.test(headingKey(cell)));
  let best = { at: -1, score: 0, mayBeTitle: false };
  for (const [at, row] of rows.entries()) {
    const cells = row.filter(Boolean);
    const hasValue = cells.some((cell) => /[\d@]/.test(cell));
    const score = cells.filter(isHeading).length - (hasValue ? 0.5 : 0);
    if (score > best.score || (score === best.score && best.mayBeTitle)) {
      best = { at, score, mayBeTitle: cells.length === 2 && !isHeading(cells[1]) };
    }
  }
  return best.at;
}

/** "Name" is the whole name, unless the column beside it holds a part that it lacks. */
function fullName(name = "", first = "", last = ""): string {
  if (first && last) return name || `${first} ${last}`;
  const lacks = (part: string) => !wordsOf(part).every((word) => wordsOf(name).includes(word));
  return [lacks(first) && first, name, lacks(last) && last].filter(Boolean).join(" ");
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
  const isGroupSet = keys.includes("canvasuserid");
  const isCanvas =
    keys.includes("section") &&
    keys.includes("id") &&
    keys.some((key) => /^(student|sisloginid)$/.test(key));
  const canvasIdOf = (row: string[]) =>
    decimal(row[keys.indexOf(isGroupSet ? "canvasuserid" : "id")])?.toString();
  const possible = rows.find((row) => row.some((cell) => headingKey(cell) === "pointspossible"));

  const people = rows.flatMap((row): Person[] => {
    const aliases = cells(row, HEADINGS.alias);
    const [first, last] = [HEADINGS.first, HEADINGS.last].map((kind) => cells(row, kind).join(" "));
    const whole =
      headings.length === 1 ? row.filter(Boolean).join(", ") : cells(row, HEADINGS.name)[0];
    const name = (fullName(whole, first, last) || aliases[0])?.normalize();
    const canvasId = isCanvas || isGroupSet ? canvasIdOf(row) : undefined;
    const isNobody = isCanvas && (!canvasId || name === "Student, Test");
    if (!name || !headingKey(name) || isNobody || `${row}` === `${headings}`) return [];
    const moodleId = /^Participant \d+$/.test(row[0] ?? "") ? participantId(row[0]) : undefined;
    return [{ name, canvasId, moodleId, aliases, groups: groupsIn(row, headings) }];
  });
  const cellsOf = (column: number) =>
    Object.fromEntries(rows.filter(canvasIdOf).map((row) => [canvasIdOf(row), row[column] ?? ""]));
  const assignments = headings.flatMap((heading, column) => {
    if (!isCanvas || Object.values(HEADINGS).some((kind) => kind.test(keys[column] ?? "")))
      return [];
    return { heading, points: decimal(possible?.[column]) || undefined, cells: cellsOf(column) };
  });
  return { people: withoutRepeats(people), assignments };
}

function groupsIn(row: string[], headings: string[]): string[] {
  return headings.flatMap((heading, column) => {
    const [key, cell] = [headingKey(heading), row[column]?.normalize() ?? ""];
    const isList = HEADINGS.groups.test(key);
    if (!isList && !HEADINGS.group.test(key)) return [];
    const names = (isList ? cell.split(/\s*[,;]\s*/) : [cell]).filter((it) => it && it !== "-");
    // A 3 under "Team" stands for "Team 3".
    const isWord = anyOf(GROUP_WORDS).test(key);
    return names.map((name) => (isWord && /^\w{1,2}$/.test(name) ? `${heading} ${name}` : name));
  });
}

/** Someone may have a row for each of their groups. */
function withoutRepeats(rows: Person[]): Person[] {
  const people = new Map<string, Person>();
  for (const { groups: more = [], ...person } of rows) {
    const key = JSON.stringify(person);
    const groups = [...new Set([...(people.get(key)?.groups ?? []), ...more])];
    people.set(key, groups.length > 0 ? { ...person, groups } : person);
  }
  return [...people.values()];
}

export function worksheetRoster({ rows, columns }: Worksheet): Roster {
  const people = rows.slice(1).map((row) => ({
    name: (row[columns.name] ?? "").normalize(),
    moodleId: participantId(row[columns.identifier]),
    aliases: row.filter((cell, at) => at === columns.identifier || /^[^\s@]+@[^\s@]+$/.test(cell)),
    groups: [row[columns.group]?.normalize() || []].flat(),
  }));
  return { people: withoutRepeats(people), assignments: [] };
}
