// Each student's work for this run: from the download, or as an earlier run stored it.

import { isLabFolder, labNames, loadLabs } from "../engine/course/catalogue.ts";
import type { Lab } from "../engine/course/lab.ts";
import { folderOf, isReachable } from "../engine/pick/code.ts";
import { FINAL_ANSWERS } from "../quiz/index.ts";
import type { Upload } from "./intake/download.ts";
import { handoutHash } from "./intake/handout.ts";
import type { Layout } from "./intake/layout.ts";
import { openSubmission } from "./intake/submission.ts";
import type { Submission } from "./intake/versions.ts";
import type { Received, Records, StudentRecord, Work } from "./records.ts";
import { isRosterNote } from "./roster-match.ts";

/** What 0.1.0 noted besides the roster's remarks, without casting doubt on a file. */
const FINAL_NOTE = /^(No answers to the final|Unreadable answers in the final|The final was not)/;
const HARMLESS_NOTE = /^Nothing in these labs differs| is empty\.$/;

export class Submissions {
  /** For the instructor. */
  readonly notes: string[] = [];
  private readonly records: Records;
  private readonly layout: Layout;
  private readonly labs: Lab[];
  /** The path of this run's download. */
  readonly source: string;

  constructor(records: Records, layout: Layout, labs: Lab[], source: string) {
    this.records = records;
    this.layout = layout;
    this.labs = labs;
    this.source = source;
  }

  /** Undefined if the student has handed in nothing so far. */
  async stored(id: string): Promise<Received | undefined> {
    const record = this.records.students.find(id);
    if (!record || record.status === "missing") return undefined;
    const received = record.received ?? (await this.receivedByFirstRelease(record));
    return { ...received, files: record.files };
  }

  /** A new submission replaces the stored one. One that was itself replaced does not come back. */
  async receive(upload: Upload): Promise<Received> {
    const [now, before] = [await this.read(upload), await this.stored(upload.student.id)];
    if (!before) return now;
    const { replaced, source, status, notes, files, labs } = before;
    if (this.isSameWork(before, now)) {
      const isReread = source === undefined && this.learnHandout(before, now);
      return { ...(isReread ? await this.read(upload) : now), replaced };
    }
    if (source === this.source) return { ...now, replaced };
    const isOld = status !== "refused" && replaced.some((old) => this.isSameWork(old, now));
    if (!isOld) return { ...now, replaced: [...replaced, { status, notes, files, labs }] };
    this.notes.push(`${now.student.name} has later work from ${source}, which stays.`);
    return before;
  }

  /** What can be graded of it now. The labs and the kit may have changed since it was read. */
  forThisRun(received: Received): { received: Received; submission: Submission } {
    const lacking = ({ labs }: Work) => this.labs.filter(({ id }) => !labs.includes(id));
    const { forAllLabs } = received;
    if (lacking(received).length > 0 && forAllLabs) {
      return this.forThisRun({ ...received, ...forAllLabs, forAllLabs: undefined });
    }
    const edited = Object.entries(received.files).filter(
      ([key, text]) => !this.layout.isUntouched(key, text),
    );
    const { status, notes } = received;
    const files = Object.fromEntries(edited);
    const unread = lacking(received).map(({ folder }) => folder);
    if (unread.length === 0 || status === "refused") {
      return { received, submission: { status, notes, files } };
    }
    const note = `No work on ${unread.join(", ")} was stored. Grade its download again.`;
    return { received, submission: { status: "ambiguous", notes: [...notes, note], files } };
  }

  /** True if the upload holds the work that is stored under this id. */
  async isStoredAs(id: string, upload: Upload): Promise<boolean> {
    const before = await this.stored(id);
    if (!before || Object.keys(before.files).length === 0) return false;
    return this.isSameWork(before, await this.read(upload));
  }

  private async read({ student, items }: Upload): Promise<Received> {
    const take = openSubmission(items(), this.layout);
    const isWanted = (key: string) =>
      key === FINAL_ANSWERS || this.labs.some((lab) => isReachable(lab, key));
    const labs = withEarlierLabs(this.labs);
    const all = labNames().map(({ id }) => id);
    const work = { ...(await take(isWanted)), labs };
    const forAllLabs =
      labs.length < all.length ? { ...(await take(() => true)), labs: all } : undefined;
    return { ...work, student, source: this.source, forAllLabs, replaced: [] };
  }

  /** Compares what the student wrote, in the labs for which `old` was read. */
  private isSameWork(old: Work, now: Received): boolean {
    const folders = labNames().flatMap(({ id, folder }) => (old.labs.includes(id) ? [folder] : []));
    const { files } = now.labs.join() === old.labs.join() ? now : (now.forAllLabs ?? now);
    const wasRead = (folder: string) => !isLabFolder(folder) || folders.includes(folder);
    const isCompared = (key: string) => !this.layout.isGiven(key) && wasRead(folderOf(key));
    const keys = Object.keys({ ...old.files, ...files }).filter(isCompared);
    const hasNothingToCompare = keys.length === 0 && old.status !== now.status;
    return !hasNothingToCompare && keys.every((key) => old.files[key] === files[key]);
  }

  /** A given file that 0.1.0 did not store was as the kit had it then. True if there is one. */
  private learnHandout(before: Work, now: Work): boolean {
    if (before.status !== "graded" || before.labs.join() !== now.labs.join()) return false;
    const given = Object.entries(now.files).filter(
      ([key]) => this.layout.isGiven(key) && !(key in before.files),
    );
    for (const [, text] of given) if (text !== null) this.layout.handedOut.add(handoutHash(text));
    return given.length > 0;
  }

  /** 0.1.0 stored a submission with the roster and the final applied, so they are taken off. */
  private async receivedByFirstRelease(record: StudentRecord): Promise<Omit<Received, "files">> {
    const notes = record.notes.filter((note) => !isRosterNote(note) && !FINAL_NOTE.test(note));
    const isClear = record.status === "ambiguous" && notes.every((n) => HARMLESS_NOTE.test(n));
    const ids = record.labs.flatMap((name) => this.records.labs.find(name)?.result.id ?? []);
    const labs = ids.length > 0 ? withEarlierLabs(await loadLabs(ids)) : [];
    const status = isClear ? "graded" : record.status;
    return { student: record.student, status, notes, labs, replaced: [] };
  }
}

function withEarlierLabs(labs: Lab[]): string[] {
  return [...new Set(labs.flatMap((lab) => [...lab.earlier, lab]).map(({ id }) => id))].sort();
}
