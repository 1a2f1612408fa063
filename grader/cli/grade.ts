import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type ClassOptions, gradeClass, makeOutFolder } from "../class/grade-class.ts";
import { absentShards, readClass } from "../class/graded.ts";
import { openDownload } from "../class/intake/download.ts";
import { summary } from "../class/out/summary.ts";
import { type Lms, writeOutputs } from "../class/out/write.ts";
import { progressDisplay } from "../class/progress.ts";
import type { GradedClass } from "../class/result.ts";
import { readRoster, worksheetRoster } from "../class/roster.ts";
import { readWorksheet } from "../class/worksheet.ts";
import { UsageError } from "../engine/course/errors.ts";
import { plural } from "../engine/report/text.ts";

interface OutputOptions {
  out: string;
  roster?: string;
  worksheet?: string;
}

export async function grade(path: string, options: ClassOptions & OutputOptions): Promise<void> {
  const { out } = options;
  if (!statSync(path, { throwIfNoEntry: false })) {
    throw new UsageError(`There is no folder or zip ${path}.`);
  }
  if (resolve(path) === resolve(out)) throw new UsageError("--out must be another folder.");
  const lms = readLms(options);
  makeOutFolder(out);
  const source = { path, roster: lms.roster, open: () => openDownload(path, out) };
  const { show, clear } = progressDisplay();
  const { graded, reused } = await gradeClass(source, options, show).finally(clear);
  const effort = `${plural(graded, "lab")} run, ${reused} known already`;
  await report(readClass([out]), out, lms, effort);
}

export async function merge(folders: string[], options: OutputOptions): Promise<void> {
  const graded = readClass(folders);
  const absent = absentShards(folders);
  if (absent.length > 0) throw new UsageError(`These shards are missing: ${absent.join(", ")}.`);
  const lms = readLms(options);
  makeOutFolder(options.out);
  await report(graded, options.out, lms);
}

function readLms(options: OutputOptions): Lms {
  const worksheet = options.worksheet === undefined ? undefined : readWorksheet(options.worksheet);
  const listed = options.roster === undefined ? undefined : readRoster(options.roster);
  return { worksheet, roster: listed ?? (worksheet && worksheetRoster(worksheet)) };
}

async function report(graded: GradedClass, out: string, lms: Lms, effort?: string): Promise<void> {
  const written = await writeOutputs(graded, out, lms);
  console.log(summary(graded.run, written, out, effort));
  if (written.rows.some(({ status }) => status === "fault")) process.exitCode = 2;
}
