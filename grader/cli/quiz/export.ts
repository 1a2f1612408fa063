import { readCourseFile } from "../../class/course-file.ts";
import { zipOf } from "../../class/out/zip.ts";
import { UsageError } from "../../engine/course/errors.ts";
import { plain, plural } from "../../engine/report/text.ts";
import { giftOf } from "../../quiz/export/gift.ts";
import { itemOf, type Quiz } from "../../quiz/export/items.ts";
import { qtiFiles } from "../../quiz/export/qti.ts";
import { findTopic, loadBanks, loadFinal, questionFrom } from "../../quiz/index.ts";
import { writeOutFile } from "../out-file.ts";

interface ExportOptions {
  format?: string;
  out?: string;
  seed?: number;
  bank?: string[];
  course?: string;
}

const FORMATS = {
  gift: {
    out: "quiz.gift",
    write: giftOf,
    next: "In Moodle: Question bank, Import, GIFT format.",
    exam: "Turn off the quiz's review options, or Moodle shows the right answers.",
  },
  qti: {
    out: "quiz.zip",
    write: (quizzes: Quiz[]) => zipOf(qtiFiles(quizzes)),
    next: "In Canvas: Settings, Import Course Content, QTI .zip file.",
    exam: "It is set to one attempt, with results hidden.",
  },
};

export async function exportQuiz(names: string[], options: ExportOptions): Promise<void> {
  const format = formatOf(options);
  const { out = format.out } = options;
  const isFinal = names.some((name) => name.toLowerCase() === "final");
  const quizzes = isFinal ? [finalQuiz(names, options)] : practiceQuizzes(names, options);
  writeOutFile(out, await format.write(quizzes));
  const questions = plural(quizzes.flatMap(({ items }) => items).length, "question");
  const what = isFinal ? "of the final" : `on ${plural(quizzes.length, "topic")}`;
  console.log(`Wrote ${questions} ${what} to ${plain(out)}.\n${format.next}`);
  if (isFinal) console.log(`The file holds the key, so keep it from students. ${format.exam}`);
}

function formatOf({ format, out }: ExportOptions): (typeof FORMATS)[keyof typeof FORMATS] {
  const isZip = out?.toLowerCase().endsWith(".zip");
  const name = format?.toLowerCase() ?? (isZip ? "qti" : "gift");
  if (name !== "gift" && name !== "qti") {
    throw new UsageError(`There is no format "${format}". Use gift for Moodle, or qti for Canvas.`);
  }
  if (name === "gift" && isZip) throw new UsageError("GIFT is text, so --out cannot be a zip.");
  return FORMATS[name];
}

function practiceQuizzes(names: string[], { bank, course, seed = 1 }: ExportOptions): Quiz[] {
  if (course !== undefined) throw new UsageError("--course is for `export quiz final`.");
  const banks = loadBanks({ extra: bank });
  const topics = names.length > 0 ? names.map((name) => findTopic(banks, name)) : banks.topics;
  return [...new Set(topics)].map(({ id, title }) => {
    const entries = banks.entries.filter(({ topic }) => topic === id);
    const items = entries.map((entry) => itemOf(questionFrom(entry, seed), true));
    return { id, title, isExam: false, items };
  });
}

function finalQuiz(names: string[], { bank, course, seed }: ExportOptions): Quiz {
  if (names.length > 1) throw new UsageError("The final cannot be mixed with other topics.");
  if ((bank ?? seed) !== undefined) throw new UsageError("The final takes no --seed or --bank.");
  const folder = course === undefined ? undefined : readCourseFile(course).questions;
  const { keyed } = loadFinal({ folder });
  if (!keyed) throw new UsageError("The final cannot be exported without its key.yaml.");
  const items = keyed.map((question) => itemOf(question, false));
  return { id: "final", title: "Final assessment", isExam: true, items };
}
