// Who is in which group, from the tables of this run and of earlier ones.

import { UsageError } from "../engine/course/errors.ts";
import { earlierRoster } from "./class-list.ts";
import type { Records } from "./records.ts";
import { type Person, readRoster } from "./roster.ts";
import { personFinder } from "./roster-match.ts";

export interface Listing {
  people: Person[];
  /** The last table that --groups has named. */
  groups?: Person[];
  /** For the instructor. */
  notes: string[];
}

export function readGroups(file: string): Person[] {
  const { people } = readRoster(file);
  if (hasGroups(people)) return people;
  throw new UsageError(`${file} puts nobody in a group. It needs a column such as Group or Team.`);
}

/** Groups last like the roster. A table of groups wins over a column, and may be the roster too. */
export function listingOf(records: Records, roster?: Person[], given?: Person[]): Listing {
  const earlier = earlierRoster(records);
  const stored = records.run.find("run")?.groups;
  const namesOf = (people: Person[] = []) => people.map(({ name }) => name).join();
  const hadNoRoster = namesOf(earlier) === namesOf(stored) || earlier.length === 0;
  const people = roster ?? (hadNoRoster ? given : undefined) ?? earlier;
  const groups = given ?? stored;
  if (!groups) {
    const hasLostThem = !hasGroups(people) && hasGroups(earlier);
    return { people: hasLostThem ? joined(people, earlier).people : people, notes: [] };
  }
  const { people: members, others } = joined(people, groups);
  const names = others.filter((it) => it.groups).map(({ name }) => name);
  const note = `These are in a group, but fit no one person on the roster: ${names.join("; ")}.`;
  return { people: members, groups, notes: names.length > 0 ? [note] : [] };
}

/** Where both are given. Without its people, a group's number could pass for one of theirs. */
export function withWorksheet(roster: Person[], worksheet: Person[]): Person[] {
  const { people, others } = joined(roster, worksheet);
  return hasGroups(worksheet) ? [...people, ...others] : people;
}

function hasGroups(people: Person[]): boolean {
  return people.some(({ groups }) => groups);
}

/** The people with the table's groups and ids, and the rows that fit nobody or several. */
function joined(people: Person[], table: Person[]): { people: Person[]; others: Person[] } {
  const find = personFinder(people);
  const rowsOf = new Map<Person, Person[]>();
  const others: Person[] = [];
  for (const row of table) {
    const [person, second] = find(row);
    if (!person || second) others.push(row);
    else rowsOf.set(person, [...(rowsOf.get(person) ?? []), row]);
  }
  const replacesGroups = hasGroups(table);
  const withRows = (person: Person): Person => {
    const rows = rowsOf.get(person) ?? [];
    const row = rows.length === 1 ? rows[0] : undefined;
    const { canvasId = row?.canvasId, moodleId = row?.moodleId } = person;
    const groups = [
      ...new Set((replacesGroups ? rows : [person]).flatMap((it) => it.groups ?? [])),
    ];
    return { ...person, canvasId, moodleId, groups: groups.length > 0 ? groups : undefined };
  };
  return { people: people.map(withRows), others };
}
