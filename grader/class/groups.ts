// Gives a group's work to its members. Whoever could have two results is flagged.

import { studentId } from "./intake/download.ts";
import { bareGroupName, nameKey, originalNames, startsLikeGroup, wordsOf } from "./names.ts";
import type { Student } from "./result.ts";
import type { Person } from "./roster.ts";
import {
  isAnonymous,
  type Match,
  matchRoster,
  personFinder,
  type RosterMatches,
  TEAM_MATE,
} from "./roster-match.ts";

interface Group {
  name: string;
  members: Person[];
}

export interface ClassMatches extends RosterMatches {
  /** For the instructor. */
  notes: string[];
}

const MOST_NAMED = 5;

/**
 * A roster's groups may be tutorials. So they count only where work is named after one, or where
 * `areGroupsGiven` says that the instructor has listed them for this assignment.
 */
export function matchClass(
  students: Student[],
  people: Person[],
  areGroupsGiven = false,
): ClassMatches {
  const groupsNamed = groupFinder(people);
  const named = new Map(students.map((student) => [student, groupsNamed(student)]));
  const ofGroups = [...named].filter(([, groups]) => groups.length > 0);
  const alone = students.filter((student) => named.get(student)?.length === 0);
  const { present, missing } = matchRoster(alone, people);
  const isGroupWork = areGroupsGiven || ofGroups.length > 0;

  const own = new Map<Person, Match[]>();
  const unknown: Student[] = [];
  for (const upload of alone) {
    const match = present.get(upload.id);
    if (!match) continue;
    for (const person of match.people ?? []) own.set(person, [...(own.get(person) ?? []), match]);
    if (markOwnWork(match, upload, isGroupWork)) unknown.push(upload);
  }

  const served = new Set<Person>();
  const matchOf = groupMatcher(ofGroups, people);
  for (const [upload, groups] of ofGroups) {
    const match = matchOf(upload, groups);
    const members = (groups.length === 1 ? groups[0]?.members : undefined) ?? [];
    const name = match.student.name;
    for (const other of members.flatMap((person) => own.get(person) ?? [])) {
      const advice = "Take their own work out of the download, or take them out of the group.";
      flag(other, `They handed in alone, and so did their group "${name}". ${advice}`);
      other.rivals = [...(other.rivals ?? []), upload];
    }
    const waiting = members.filter((person) => !own.has(person) && !served.has(person));
    for (const person of waiting) served.add(person);
    if (waiting.length > 0) match.members = waiting.map((person) => memberOf(name, person));
    else if (!match.isInDoubt) flag(match, "Each member of this group has other work too.");
    present.set(upload.id, match);
  }

  const absent = missing.filter(({ people = [] }) => !people.some((it) => served.has(it)));
  const handedInBy = new Map(
    [...own.keys()].flatMap((person) => person.groups?.map((it) => [it, person] as const) ?? []),
  );
  for (const match of isGroupWork || unknown.length > 0 ? absent : []) {
    const groups = isGroupWork ? (match.people?.[0]?.groups ?? []) : [];
    match.notes = [whyMissing(groups, handedInBy, unknown.length > 0)];
  }
  return { present, missing: absent, notes: unknown.length > 0 ? [whatToGive(unknown)] : [] };
}

/** Everyone who gets a row for this match. */
export function studentsOf({ student, members }: Match): Student[] {
  return members?.map((member) => member.student) ?? [student];
}

function flag(match: Match, note: string): void {
  match.isInDoubt = true;
  match.notes.push(note);
}

function groupFinder(people: Person[]): (upload: Student) => Group[] {
  const groups = new Map<string, Group>();
  for (const person of people) {
    for (const name of person.groups ?? []) {
      const group = groups.get(name.toLowerCase()) ?? { name, members: [] };
      group.members.push(person);
      groups.set(name.toLowerCase(), group);
    }
  }
  const index = new Map<string, Group[]>();
  for (const group of groups.values()) {
    const keys = [nameKey(group.name), `bare:${bareGroupName(group.name)}`];
    for (const key of keys) index.set(key, [...(index.get(key) ?? []), group]);
  }
  return ({ name, canvasId, moodleId }) => {
    const names = canvasId || moodleId ? [name] : [name, ...originalNames(name)];
    const keys = names.map(nameKey).filter(Boolean);
    const tried = [...keys, ...keys.slice(0, 1).map((key) => `bare:${key}`)];
    const fit = tried.map((key) => index.get(key)).find(Boolean) ?? [];
    // Canvas writes "Team 1.1" and "Team 11" alike.
    const isSure = (group: Group) =>
      canvasId ? group.members.some((it) => it.canvasId === canvasId) : group.name === name;
    return fit.some(isSure) ? fit.filter(isSure) : fit;
  };
}

/** The row of a group has no LMS id. Canvas gives it one member's, and Moodle maybe a stranger's. */
function groupMatcher(all: [Student, Group[]][], people: Person[]) {
  const find = personFinder(people);
  const uploads = new Map<Group, Student[]>();
  for (const [upload, groups] of all) {
    for (const group of groups) uploads.set(group, [...(uploads.get(group) ?? []), upload]);
  }
  return (upload: Student, groups: Group[]): Match => {
    const { id, late, canvasId } = upload;
    const [only, second] = groups;
    const name = only && !second ? only.name : upload.name;
    const rivals = groups.flatMap((it) => uploads.get(it) ?? []).filter((it) => it !== upload);
    const match: Match = { student: { id, name, late, group: name }, notes: [], rivals };
    const [stranger] = find({ name: upload.name, canvasId, aliases: [] }).filter(
      (person) => !groups.some(({ members }) => members.includes(person)),
    );
    if (second) {
      flag(match, `The name fits the groups ${quoted(groups.map((it) => it.name))}.`);
    } else if (stranger) {
      flag(match, `"${upload.name}" could also be the work of ${stranger.name}, who is no member.`);
    } else if (rivals[0]) {
      flag(match, `"${rivals[0].name}" could also be the work of ${name}. Keep one of them.`);
    } else if (upload.isDefaultGroup && only && only.members.length > 1) {
      const advice = "Name the folder after those who wrote it.";
      flag(match, `Moodle puts everyone without a group of their own into "${name}". ${advice}`);
    }
    return match;
  };
}

function memberOf(group: string, person: Person): Match {
  const { name, canvasId, moodleId, aliases, groups = [] } = person;
  const unique = canvasId || moodleId ? name : [name, ...aliases].join(" ");
  const id = studentId({ name: unique, canvasId, moodleId });
  const match: Match = { student: { id, name, late: false, canvasId, moodleId, group }, notes: [] };
  if (groups.length > 1) flag(match, inSeveral(groups));
  return match;
}

function inSeveral(groups: string[]): string {
  return `They are in the groups ${quoted(groups)}. Give --groups a table with one for each student.`;
}

/** Sets the group of work that has no group's name. True if it seems to be an unknown group's. */
function markOwnWork(match: Match, upload: Student, isGroupWork: boolean): boolean {
  const [person, second] = match.people ?? [];
  const key = nameKey(upload.name);
  if (!person || second) return startsLikeGroup(upload.name);
  const { groups = [] } = person;
  const words = wordsOf(person.name).filter((word) => /\D./.test(word));
  const isNamed = (some: string[]) => some.some((word) => key.includes(word));

  if (upload.moodleId) {
    // Before 4.1, Moodle gives each member a folder "Group-Full Name".
    const isTheirs = isAnonymous(person) || words.every((word) => isNamed([word]));
    const starts = [...upload.name.matchAll(/-/g)].map(({ index }) => upload.name.slice(0, index));
    const group = groups.find((it) => starts.map(nameKey).includes(nameKey(it)));
    if (group && isTheirs) {
      match.student = { ...match.student, group };
      return false;
    }
    if (match.isOthersNumber) return true;
    if (isGroupWork && groups.length > 0 && !words.every((word) => isNamed([word]))) {
      flag(match, `No group is called "${upload.name}", and its number may be a stranger's.`);
      return true;
    }
  }
  const hasOtherName = words.length > 0 && !isNamed([...words, ...person.aliases.map(nameKey)]);
  const isUnknown = Boolean(upload.canvasId) && hasOtherName && upload.name !== upload.canvasId;
  const group = isUnknown ? upload.name : isGroupWork && groups.length === 1 && groups[0];
  if (group) match.student = { ...match.student, group };
  return isUnknown;
}

function whyMissing(groups: string[], handedInBy: Map<string, Person>, isUnsure: boolean): string {
  const [group, second] = groups;
  const mate = handedInBy.get(group ?? "");
  if (second) return `No work was found for them. ${inSeveral(groups)}`;
  if (mate) {
    return `${TEAM_MATE} ${mate.name} handed in alone. If that is the work of "${group}", name it so.`;
  }
  if (isUnsure)
    return "No work has their name. They may be in a group whose members are not known.";
  return group
    ? `Neither they nor their group "${group}" handed in.`
    : "Handed in nothing, and is in no group.";
}

function whatToGive(uploads: Student[]): string {
  const names = quoted(uploads.slice(0, MOST_NAMED).map(({ name }) => name));
  const more = uploads.length > MOST_NAMED ? ` and ${uploads.length - MOST_NAMED} more` : "";
  const table = uploads.some(({ moodleId }) => moodleId)
    ? "Give --worksheet a new grading worksheet, which has the Group column"
    : uploads.some(({ canvasId }) => canvasId)
      ? "Give --groups the export of the group set, from People in Canvas"
      : "Give --groups a table with the columns Name and Group";
  const start = `This looks like the work of groups whose members are not known: ${names}${more}.`;
  return `${start} ${table}, and grade again before you decide on anyone who is missing.`;
}

function quoted(names: string[]): string {
  return names.map((name) => `"${name}"`).join(" and ");
}
