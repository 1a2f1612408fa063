// Joins the records of all shards into one folder, which then is like that of a single run.

import { UsageError } from "../engine/course/errors.ts";
import { hashOf } from "../engine/pick/fingerprint.ts";
import type { Adjustment } from "./adjustments.ts";
import { readFinishedRun } from "./graded.ts";
import { Records, type StudentRecord } from "./records.ts";
import type { ClassRun } from "./result.ts";

type Shard = ReturnType<typeof readFinishedRun>;

export function mergeRecords(folders: string[], outFolder: string): void {
  const shards = folders.map(readFinishedRun);
  const [first] = shards;
  if (!first) throw new UsageError("Name the folders to merge.");
  const run = commonRun(first, shards);
  const { count } = first.shard;
  const absent = Array.from({ length: count }, (_none, at) => at + 1)
    .filter((wanted) => !shards.some(({ shard }) => shard.index === wanted))
    .map((index) => `${index}/${count}`);
  if (absent.length > 0) throw new UsageError(`These shards are missing: ${absent.join(", ")}.`);

  const students = shards.flatMap(({ students }) => students);
  const recordsById = new Map(
    shards.flatMap(({ students, records }) => students.map(({ id }) => [id, records])),
  );
  const out = new Records(outFolder);
  const lost = out.students.names().flatMap((id) => {
    const stored = out.students.find(id);
    return stored && wouldBeLost(stored, recordsById.get(id)?.students.get(id))
      ? stored.student.name
      : [];
  });
  if (lost.length > 0) {
    const start = `${outFolder} has work that these shards lack, by ${lost.join("; ")}.`;
    throw new UsageError(`${start} Regrade that folder with grade, or use another --out.`);
  }

  const copied = new Set<string>();
  for (const [id, records] of recordsById) {
    const student = records.students.get(id);
    for (const name of student.labs.filter((each) => !copied.has(each))) {
      out.labs.put(name, records.labs.get(name));
      copied.add(name);
    }
    out.students.put(id, student);
  }
  out.students.keepOnly(recordsById.keys());
  const { folder: _folder, records: _records, shard, ...rest } = first;
  // What was decided in this folder since an earlier merge stays.
  const before = out.run.find("run");
  const isReplaced = ({ table }: Adjustment) => rest.adjustments?.some((it) => it.table === table);
  const adjustments = [
    ...(before?.adjustments?.filter((it) => !isReplaced(it)) ?? []),
    ...(rest.adjustments ?? []),
  ];
  const lateness = { ...before?.lateness, ...rest.lateness };
  out.run.put("run", {
    ...rest,
    run,
    students,
    adjustments,
    lateness,
    shard: { ...shard, index: 1, count: 1 },
  });
}

function commonRun(first: Shard, shards: Shard[]): ClassRun {
  for (const { folder, run, kit, shard } of shards) {
    const difference =
      (run.seed !== first.run.seed && "seed") ||
      (kit !== first.kit && "kit, course file or adjustments") ||
      (shard.count !== first.shard.count && "number of shards") ||
      (shard.of !== first.shard.of && "list of students");
    if (difference) {
      throw new UsageError(`${folder} and ${first.folder} differ in their ${difference}.`);
    }
    const other = shards.find((each) => each.shard.index === shard.index);
    if (other && other.shard !== shard) {
      throw new UsageError(`${other.folder} and ${folder} are both shard ${shard.index}.`);
    }
  }
  const each = (pick: (run: ClassRun) => string | string[]) => [
    ...new Set(shards.flatMap(({ run }) => pick(run))),
  ];
  const tool = each(({ confinement }) => confinement.tool).join(", ");
  const says = each(({ confinement }) => confinement.says).join(" Elsewhere: ");
  return { ...first.run, confinement: { tool, says }, notes: each(({ notes }) => notes) };
}

function wouldBeLost(
  { status, received, files }: StudentRecord,
  incoming?: StudentRecord,
): boolean {
  if (!incoming) return status !== "missing";
  return Boolean(received?.replaced.length) && hashOf(files) !== hashOf(incoming.files);
}
