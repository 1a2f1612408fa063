// Pairs submissions with the people on a roster. Where two readings fit, it takes neither.

import { studentId } from "./intake/download.ts";
import { nameKey, originalNames, startsLikeGroup, wordsOf } from "./names.ts";
import type { Student } from "./result.ts";
import type { Person } from "./roster.ts";
import { participantId } from "./worksheet.ts";

export interface Match {
  student: Student;
  notes: string[];
  /** The submission may be someone else's, or not this person's only one. */
  isInDoubt?: boolean;
  /** Other submissions that may be the same person's. */
  rivals?: Student[];
  /** Whose it may be. */
  people?: Person[];
  /** Its Moodle number is that of someone with another name. */
  isOthersNumber?: boolean;
  /** For a group's work: those who get a row for it, in place of `student`. */
  members?: Match[];
}

export interface RosterMatches {
  /** By the submission's id. */
  present: Map<string, Match>;
  missing: Match[];
}

const NOT_LISTED = "Not on the roster.";
const OTHER_NAME = "In the worksheet, this number belongs to";
export const TEAM_MATE = "Their team-mate";

export function matchRoster(students: Student[], people: Person[]): RosterMatches {
  const candidatesOf = matcher(people);
  const claims = new Map(people.map((person): [Person, Student[]] => [person, []]));
  const matches = students.map((student) => ({ student, candidates: candidatesOf(student) }));
  for (const { student, candidates } of matches) {
    for (const person of candidates) claims.get(person)?.push(student);
  }

  const unlisted = matches.filter(({ candidates }) => candidates.length === 0);
  const copies = copiesAmong(unlisted.map(({ student }) => student));

  const present = matches.map(({ student, candidates }): Match => {
    const [person] = candidates;
    const rivals = (person ? claims.get(person) : copies.get(student))?.filter(
      (s) => s !== student,
    );
    const doubt = (note: string) => ({
      student,
      notes: [note],
      isInDoubt: true,
      rivals,
      people: candidates,
    });
    if (candidates.length > 1) {
      return doubt(
        `The name fits ${candidates.map(({ name }) => name).join(" and ")} on the roster.`,
      );
    }
    if (student.moodleId && student.moodleId === person?.moodleId && !sharesName(student, person)) {
      return {
        ...doubt(`${OTHER_NAME} ${person.name}. It may be a group's.`),
        isOthersNumber: true,
      };
    }
    if (rivals?.[0]) {
      const owner = person?.name ?? "this student";
      return doubt(`"${rivals[0].name}" could also be the work of ${owner}. Keep one of them.`);
    }
    if (!person) return { student, notes: people.length > 0 ? [NOT_LISTED] : [] };
    const { canvasId = person.canvasId, moodleId = person.moodleId } = student;
    return {
      student: { ...student, name: person.name, canvasId, moodleId },
      notes: [],
      people: candidates,
    };
  });

  const missing = people
    .filter((person) => claims.get(person)?.length === 0)
    .map((listed) => {
      const { aliases, groups: _groups, ...person } = listed;
      const id = studentId({ ...person, name: ["missing", person.name, ...aliases].join(" ") });
      const student = { id, ...person, late: false };
      return { student, notes: ["Handed in nothing."], people: [listed] };
    });
  return { present: new Map(present.map((each) => [each.student.id, each])), missing };
}

/** Finds who is meant by a whole name, a login or an id. Unlike a file's name, it has to fit exactly. */
export function studentFinder(students: Student[], people: Person[]): (name: string) => Student[] {
  const onRoster = matcher(people);
  const index = new Map<string, Set<Student>>();
  for (const student of students) {
    const aliases = [student.id, ...onRoster(student).flatMap((person) => person.aliases)];
    for (const key of keysOf({ ...student, aliases })) {
      index.set(key, (index.get(key) ?? new Set()).add(student));
    }
  }
  return (name) => {
    const keys = [
      exactKey(name.normalize()),
      `name:${wordsOf(name).join("")}`,
      `canvas:${name}`,
      `moodle:${name}`,
    ];
    return [...(keys.map((key) => index.get(key)).find(Boolean) ?? [])];
  };
}

export function isRosterNote(note: string): boolean {
  return note === NOT_LISTED || namesOthers(note);
}

/** True for the notes above that name another student, which feedback must leave out. */
export function namesOthers(note: string): boolean {
  const marks = ["The name fits ", " could also be the work of ", OTHER_NAME, TEAM_MATE];
  return marks.some((mark) => note.includes(mark));
}

/**
 * For each submission, those that are a copy of it or its original, by their names alone.
 * "student-1" and "student-2" are two people, unless "student" is there too.
 */
function copiesAmong(students: Student[]): Map<Student, Student[]> {
  const namesOf = ({ name, canvasId, moodleId }: Student) =>
    canvasId || moodleId
      ? [`id:${canvasId}:${moodleId}`]
      : originalNames(name).map((each) => each.toLowerCase().replace(/[ ._-]+/g, " "));
  const byName = new Map<string | undefined, Student[]>();
  for (const student of students) {
    const [name] = namesOf(student);
    byName.set(name, [...(byName.get(name) ?? []), student]);
  }
  const copies = new Map(students.map((student): [Student, Student[]] => [student, []]));
  for (const student of students) {
    for (const original of namesOf(student).flatMap((name) => byName.get(name) ?? [])) {
      copies.get(student)?.push(original);
      copies.get(original)?.push(student);
    }
  }
  return copies;
}

/** Moodle numbers groups and participants apart, so a group's number may be a stranger's too. */
function sharesName(student: Student, person: Person): boolean {
  const lettersOf = (text: string) => wordsOf(text).filter((word) => /\D/.test(word));
  const words = lettersOf(student.name);
  if (lettersOf(person.name).every((word) => words.includes(word))) return true;
  if (startsLikeGroup(student.name)) return false;
  const known = lettersOf([person.name, ...person.aliases].join(" "));
  return isAnonymous(person) || words.some((word) => known.includes(word));
}

export function isAnonymous({ name }: Person): boolean {
  return participantId(name) !== undefined;
}

/** Finds a person of another table: by the LMS's id, the whole name, or a login or address. */
export function personFinder(people: Person[]): (row: Person) => Person[] {
  const fitsOf = indexOf(people);
  return (row) => {
    const { name, canvasId, moodleId, aliases } = row;
    const fits = fitsOf(row, [
      ...[`canvas:${canvasId}`, `moodle:${moodleId}`, exactKey(name), `name:${nameKey(name)}`],
      ...aliases.map(exactKey),
    ]);
    return fits.find((fit) => fit.length === 1) ?? fits[0] ?? [];
  };
}

/** The function gives those who fit, for each of the keys that fits anyone. */
function indexOf(people: Person[]) {
  const index = new Map<string, Set<Person>>();
  for (const person of people) {
    for (const key of keysOf(person)) index.set(key, (index.get(key) ?? new Set()).add(person));
  }
  return ({ canvasId, moodleId }: Pick<Person, "canvasId" | "moodleId">, keys: string[]) => {
    // Someone whom the LMS knows by another id is another person, whatever their name.
    const canBe = (person: Person) =>
      !(canvasId && person.canvasId && canvasId !== person.canvasId) &&
      !(moodleId && person.moodleId && moodleId !== person.moodleId);
    const fits = keys.map((key) => [...(index.get(key) ?? [])].filter(canBe));
    return fits.filter((fit) => fit.length > 0);
  };
}

/** Tries the LMS's id, then the whole name, then a login at its end, as in "course-lab1-jdoe". */
function matcher(people: Person[]): (student: Student) => Person[] {
  const fitsOf = indexOf(people);
  return (student) => {
    const { name, canvasId, moodleId } = student;
    const firstFit = (keys: string[]) => fitsOf(student, keys)[0];
    const sure = firstFit([`canvas:${canvasId}`, `moodle:${moodleId}`, exactKey(name)]);
    // "jdoe-1" fits jdoe as well as jdoe1.
    return sure ?? [...new Set(originalNames(name).flatMap((it) => firstFit(nameKeys(it)) ?? []))];
  };
}

function exactKey(name: string): string {
  return `exactly:${name.toLowerCase()}`;
}

function nameKeys(name: string): string[] {
  const words = wordsOf(name);
  const ends = words.map((_word, at) => words.slice(at).join(""));
  return [
    ...[exactKey(name), `name:${words.join("")}`],
    // A small number at the end is a counter, and nobody's id.
    ...ends.filter((end) => !/^\d{1,3}$/.test(end)).map((end) => `login:${end}`),
  ];
}

function keysOf({ name, canvasId, moodleId, aliases }: Person): string[] {
  const words = wordsOf(name);
  // Every turn of the name, since "Jane van Doe" is also "van Doe, Jane".
  const turns = words.map((_word, at) => [...words.slice(at), ...words.slice(0, at)].join(""));
  // A roster of single words is a list of logins.
  const known = /[\s,]/.test(name) ? aliases : [name, ...aliases];
  const logins = known.flatMap((alias) => [alias, alias.replace(/@.*/, "")]);
  return [
    ...(canvasId ? [`canvas:${canvasId}`] : []),
    ...(moodleId ? [`moodle:${moodleId}`] : []),
    ...[name, ...logins].map(exactKey),
    ...turns.map((turn) => `name:${turn}`),
    ...logins.map((login) => `login:${wordsOf(login).join("")}`),
  ];
}
