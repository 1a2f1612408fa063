// Joins the records of all shards into one folder, which then is like that of a single run.

import { UsageError } from "../engine/course/errors.ts";
import { hashOf } from "../engine/pick/fingerprint.ts";
import { readClass } from "./graded.ts";
import { Records, type StudentRecord } from "./records.ts";

export function mergeRecords(folders: string[], outFolder: string): void {
  const { run } = readClass(folders);
  const shards = folders.map((folder) => {
    const records = new Records(folder);
    return { records, ...records.run.get("run") };
  });
  const [first] = shards;
  if (!first) return;
  const { count } = first.shard;
  const absent = Array.from({ length: count }, (_none, at) => at + 1)
    .filter((wanted) => !shards.some(({ shard }) => shard.index === wanted))
    .map((index) => `${index}/${count}`);
  if (absent.length > 0) throw new UsageError(`These shards are missing: ${absent.join(", ")}.`);

  const students = shards.flatMap(({ students = [] }) => students);
  const homes = new Map(
    shards.flatMap(({ students = [], records }) => students.map(({ id }) => [id, records])),
  );
  const out = new Records(outFolder);
  const lost = out.students.names().flatMap((id) => {
    const stored = out.students.find(id);
    return stored && wouldBeLost(stored, homes.get(id)?.students.get(id))
      ? stored.student.name
      : [];
  });
  if (lost.length > 0) {
    const start = `${outFolder} has work that these shards lack, by ${lost.join("; ")}.`;
    throw new UsageError(`${start} Regrade that folder with grade, or use another --out.`);
  }

  const copied = new Set<string>();
  for (const [id, records] of homes) {
    const student = records.students.get(id);
    for (const name of student.labs.filter((each) => !copied.has(each))) {
      out.labs.put(name, records.labs.get(name));
      copied.add(name);
    }
    out.students.put(id, student);
  }
  out.students.keepOnly(homes.keys());
  const { records: _records, shard, ...rest } = first;
  out.run.put("run", { ...rest, run, students, shard: { ...shard, index: 1, count: 1 } });
}

function wouldBeLost(
  { status, received, files }: StudentRecord,
  incoming?: StudentRecord,
): boolean {
  if (!incoming) return status !== "missing";
  return Boolean(received?.replaced.length) && hashOf(files) !== hashOf(incoming.files);
}
