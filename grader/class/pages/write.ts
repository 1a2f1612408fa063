import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "../out/changes.ts";
import { FlagFinder } from "../out/flags.ts";
import type { Row } from "../out/rows.ts";
import type { GradedClass, StudentResult } from "../result.ts";
import type { EarlierClass } from "../similar/earlier.ts";
import { SimilarityFinder } from "../similar/similarities.ts";
import { feedbackPage } from "./feedback.ts";
import { FEEDBACK_FOLDER, GENERATOR } from "./parts.ts";
import { type Findings, reportPage } from "./report/page.ts";
import { SIMILARITY_FILE, similarityCsv } from "./report/similarities.ts";
import { Tally } from "./tally.ts";

/** Writes each student's page as they come, and gathers what the class report needs. */
export class Pages {
  private readonly graded: GradedClass;
  private readonly folder: string;
  private readonly tally: Tally;
  private readonly flagFinder: FlagFinder;
  private readonly finder: SimilarityFinder;

  constructor(graded: GradedClass, outFolder: string, earlier: EarlierClass[]) {
    this.tally = new Tally(graded.run);
    this.flagFinder = new FlagFinder(graded.run);
    this.graded = graded;
    this.folder = join(outFolder, FEEDBACK_FOLDER);
    this.finder = new SimilarityFinder(
      graded,
      graded.run.labs.map(({ folder }) => folder),
      earlier,
    );
    mkdirSync(this.folder, { recursive: true });
  }

  add(student: StudentResult): void {
    writeFileSync(join(this.folder, `${student.id}.html`), feedbackPage(this.graded.run, student));
    this.tally.add(student);
    this.flagFinder.add(student);
    this.finder.add(student);
  }

  /** `reports` are the files about the whole class, by name. */
  finish(rows: Row[], changes: Change[]): { findings: Findings; reports: Record<string, string> } {
    this.removeStalePages(rows);
    const { tally } = this;
    const similarities = this.finder.finish();
    const findings = { tally, similarities, flags: this.flagFinder.finish(rows, tally) };
    const reports = {
      "report.html": reportPage(this.graded.run, rows, findings, changes),
      [SIMILARITY_FILE]: similarityCsv(similarities),
    };
    return { findings, reports };
  }

  /** A page from an earlier run, of someone who is not in this one, would hold an old grade. */
  private removeStalePages(rows: Row[]): void {
    const current = new Set(rows.map(({ id }) => `${id}.html`));
    for (const entry of readdirSync(this.folder, { withFileTypes: true })) {
      const path = join(this.folder, entry.name);
      const isOther = entry.isFile() && entry.name.endsWith(".html") && !current.has(entry.name);
      if (isOther && readFileSync(path, "utf8").includes(GENERATOR)) rmSync(path);
    }
  }
}
