// Dates and durations, as people, spreadsheets and Moodle write them.

import { DateTime, FixedOffsetZone, IANAZone } from "luxon";
import { UsageError } from "../engine/course/errors.ts";
import { plural } from "../engine/report/text.ts";

export const MINUTES_PER_DAY = 24 * 60;
export const DATE_EXAMPLE = "2027-02-01 23:59 Europe/Berlin";

const DAYS = ["y-M-d", "y/M/d", "d.M.yy", "d-MMM-yy", "d MMM yy", "d MMMM yy", "M/d/yy", "d/M/yy"];
const TIMES = ["H:mm", "H:mm:ss", "h:mm a", "h:mm:ss a"];
const ZONE = /^(.*?(?:\d|[AP]M)) ?([a-z_]+(?:\/[\w+-]+)+|Z|(?:UTC|GMT)(?:[+-][\d:]+)?)$/i;
const OFFSET = /^(.*:\d\d) ?([+-]\d\d(?::?\d\d)?)$/;

/** English, German and French. */
const UNITS: [form: RegExp, minutes: number][] = [
  [/^(years?|jahre?|ans?|années?)$/, 365 * MINUTES_PER_DAY],
  [/^(d|days?|tage?|jours?)$/, MINUTES_PER_DAY],
  [/^(h|hours?|stunden?|heures?)$/, 60],
  [/^(m|mins?|minutes?|minuten)$/, 1],
  [/^(s|secs?|seconds?|sek|sekunden?|secondes?)$/, 1 / 60],
];

/** The time zone at the end of a date, if it has one, and the rest. */
export function splitZone(text: string): { local: string; zone?: string } {
  const [, local = text, name] = ZONE.exec(text) ?? OFFSET.exec(text) ?? [];
  const zone = name?.replace(/^(?:Z|UTC|GMT|(?=[+-]))(?=$|[+-])/i, "UTC");
  return { local, zone: zone?.replace(/([+-]\d\d)(\d\d)$/, "$1:$2") };
}

/** A date with no time of day lasts to its end. `usualZone` is for one that names none. */
export function readDate(text: string, usualZone: string): DateTime<true> {
  const { local, zone = usualZone } = splitZone(text.replace(/\s+/g, " "));
  if (!FixedOffsetZone.parseSpecifier(zone) && !IANAZone.isValidZone(zone)) {
    throw new UsageError(`"${zone}" is no time zone. Write it as in ${DATE_EXAMPLE}.`);
  }
  const bare = local.replace(/(?<=\d)(T|, )(?=\d)/, " ");
  const read = (format: string) => DateTime.fromFormat(bare, format, { zone, locale: "en" });
  const readings = DAYS.flatMap((day) => [
    read(day).set({ hour: 23, minute: 59, second: 59 }),
    ...TIMES.map((time) => read(`${day} ${time}`)),
  ]).filter((date): date is DateTime<true> => date.isValid && date.year >= 2000);
  const [date] = readings;
  if (!date) throw new UsageError(`"${text}" is no date. Write it as in ${DATE_EXAMPLE}.`);
  const other = readings.find((each) => !each.equals(date));
  if (!other) return date;
  throw new UsageError(
    `"${text}" could be ${date.toISODate()} or ${other.toISODate()}. Write it as in ` +
      `${DATE_EXAMPLE}. With a time zone, a spreadsheet leaves it as you typed it.`,
  );
}

/** In a form that `readDate` reads. */
export function showDate(date: DateTime): string {
  return date.toFormat("y-MM-dd HH:mm z");
}

/** The minutes in a text such as "2 days 3 hours late". Undefined if it has a unit that is not known. */
export function minutesIn(text: string): number | undefined {
  const amounts = [...text.toLowerCase().matchAll(/(\d[\d.,]*)\s*(\p{L}*)/gu)].map(
    ([, count, unit = ""]) => Number(count) * (UNITS.find(([form]) => form.test(unit))?.[1] ?? NaN),
  );
  const minutes = amounts.reduce((sum, each) => sum + each, 0);
  return amounts.length > 0 && Number.isFinite(minutes) ? minutes : undefined;
}

export function showMinutes(minutes: number): string {
  const whole = Math.ceil(minutes);
  const counts = {
    day: Math.floor(whole / MINUTES_PER_DAY),
    hour: Math.floor(whole / 60) % 24,
    minute: whole % 60,
  };
  return Object.entries(counts)
    .flatMap(([unit, count]) => (count > 0 ? plural(count, unit) : []))
    .join(" ");
}
