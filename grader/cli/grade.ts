import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type ClassOptions, gradeClass, makeOutFolder } from "../class/grade-class.ts";
import { readClass } from "../class/graded.ts";
import { openDownload } from "../class/intake/download.ts";
import { rememberLateness } from "../class/lateness.ts";
import { readGroups, withWorksheet } from "../class/membership.ts";
import { mergeRecords } from "../class/merge.ts";
import type { Lms } from "../class/out/gradebooks.ts";
import { summary } from "../class/out/summary.ts";
import { writeOutputs } from "../class/out/write.ts";
import { progressDisplay } from "../class/progress.ts";
import { Records } from "../class/records.ts";
import { readRoster, worksheetRoster } from "../class/roster.ts";
import { type EarlierClass, readEarlierClasses } from "../class/similar/earlier.ts";
import { readWorksheet } from "../class/worksheet.ts";
import { UsageError } from "../engine/course/errors.ts";
import { plural } from "../engine/report/text.ts";

interface OutputOptions {
  out: string;
  roster?: string;
  worksheet?: string;
  compare?: string[];
}

export async function grade(
  path: string,
  options: ClassOptions & OutputOptions & { groups?: string },
): Promise<void> {
  const { out } = options;
  if (!statSync(path, { throwIfNoEntry: false })) {
    throw new UsageError(`There is no folder or zip ${path}.`);
  }
  if (resolve(path) === resolve(out)) throw new UsageError("--out must be another folder.");
  const lms = readLms(options);
  const groups = options.groups === undefined ? undefined : readGroups(options.groups);
  const others = readEarlierClasses(options.compare ?? [], [out]);
  makeOutFolder(out);
  const source = {
    path,
    ...lms,
    groups,
    open: (names: string[]) => openDownload(path, out, names),
  };
  const { show, clear } = progressDisplay();
  const { graded, reused, earlier } = await gradeClass(source, options, show).finally(clear);
  const kept = earlier > 0 ? `, ${plural(earlier, "student")} kept from earlier runs` : "";
  await report(out, lms, others, `${plural(graded, "lab")} run, ${reused} known already${kept}`);
}

export async function merge(shards: string[], options: OutputOptions): Promise<void> {
  const lms = readLms(options);
  const others = readEarlierClasses(options.compare ?? [], [options.out, ...shards]);
  makeOutFolder(options.out);
  mergeRecords(shards, options.out);
  await report(options.out, { ...lms, shards }, others);
}

function readLms(options: OutputOptions): Lms {
  const worksheet = options.worksheet === undefined ? undefined : readWorksheet(options.worksheet);
  const listed = options.roster === undefined ? undefined : readRoster(options.roster);
  const inMoodle = worksheet && worksheetRoster(worksheet);
  if (!listed || !inMoodle) return { worksheet, roster: listed ?? inMoodle };
  return {
    worksheet,
    roster: { ...listed, people: withWorksheet(listed.people, inMoodle.people) },
  };
}

async function report(
  out: string,
  lms: Lms,
  others: EarlierClass[],
  effort?: string,
): Promise<void> {
  if (lms.worksheet) rememberLateness(lms.worksheet, new Records(out));
  const graded = readClass(out);
  const written = await writeOutputs(graded, out, lms, others);
  console.log(summary(graded.run, written, out, effort));
  if (written.rows.some(({ status }) => status === "fault")) process.exitCode = 2;
}
