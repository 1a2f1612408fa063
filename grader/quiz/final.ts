import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { stringify } from "yaml";
import { Format, Id, readDataFile, refuseRepeats, Text } from "../engine/course/data-file.ts";
import { UsageError } from "../engine/course/errors.ts";
import { hasFinal, isHandout, notOutYet } from "../engine/course/handout.ts";
import { FINAL_KEY, FINAL_QUESTIONS, ROOT } from "../engine/course/paths.ts";
import { loadSyllabus } from "../engine/course/syllabus.ts";
import { OPTION_COUNT, OptionalRevision } from "./bank-schema.ts";
import { readAnswer } from "./judge.ts";
import { BAD_LINK, resolveLink, syllabusTopics } from "./links.ts";
import { KINDS, LABELS, type Question, type QuestionView, type Topic } from "./question.ts";

/** The letters are fixed by the file and never shuffled, so a saved answer keeps its meaning. */
export interface Final {
  topics: Topic[];
  questions: QuestionView[];
  /** The same questions with their keys. Absent in a handout. */
  keyed?: Question[];
  /** By question id: the editions that differ from the present one in wording only. */
  earlierEditions: Map<string, string[]>;
  /** Loads the course's own final, if this one is used in its place. */
  replaced?: () => Final;
}

const ByLabel = v.record(v.picklist(LABELS), Text);
const QuestionsFile = v.strictObject({
  format: Format,
  questions: v.pipe(
    v.array(
      v.strictObject({
        id: Id,
        topic: Id,
        kind: v.picklist(KINDS),
        revision: OptionalRevision,
        ask: Text,
        options: v.optional(ByLabel, {}),
        earlier: v.optional(v.array(Text), []),
      }),
    ),
    v.nonEmpty("An assessment needs a question."),
  ),
});
const KeyFile = v.strictObject({
  format: Format,
  answers: v.record(
    Id,
    v.strictObject({
      answer: Text,
      why: v.lazy((why) => (typeof why === "string" ? Text : ByLabel)),
      see: v.optional(Text),
    }),
  ),
});

/** `folder` has an instructor's own questions.yaml and key.yaml, in place of course/final. */
export function loadFinal({ folder }: { folder?: string } = {}): Final {
  if (!folder && !hasFinal() && isHandout()) throw new UsageError(notOutYet("The final"));
  const known = syllabusTopics(loadSyllabus());
  const questionsFile = folder ? join(folder, "questions.yaml") : join(ROOT, FINAL_QUESTIONS);
  const keyFile = folder ? join(folder, "key.yaml") : join(ROOT, FINAL_KEY);
  const { questions, earlierEditions } = readQuestions(questionsFile, known);
  return {
    topics: known.filter(({ id }) => questions.some(({ topic }) => topic === id)),
    questions,
    keyed: existsSync(keyFile) ? addKeys(questions, keyFile, known) : undefined,
    earlierEditions,
    replaced: folder && hasFinal() ? loadFinal : undefined,
  };
}

/** An instructor's questions.yaml, written anew, since its comments may give answers away. */
export function questionsToHandOut(folder: string): Buffer {
  const { questions, earlierEditions } = loadFinal({ folder });
  const written = questions.map(({ options, ...question }) => ({
    ...question,
    options: Object.fromEntries(options.map(({ label, text }) => [label, text])),
    earlier: earlierEditions.get(question.id),
  }));
  return Buffer.from(
    stringify({ format: 1, questions: written }, { aliasDuplicateObjects: false }),
  );
}

function readQuestions(
  file: string,
  topics: Topic[],
): Pick<Final, "questions" | "earlierEditions"> {
  const { data, mistake } = readDataFile(file, QuestionsFile);
  refuseRepeats(
    data.questions.map(({ id }) => id),
    (at) => mistake(["questions", at, "id"], "An earlier question has this id."),
  );
  const questions = data.questions.map(({ earlier: _editions, ...question }, index) => {
    const wrong = (field: string, message: string): Error =>
      mistake(["questions", index, field], `${field}: ${message}`);
    const options = Object.entries(question.options).map(([label, text]) => ({ label, text }));
    if (!topics.some(({ id }) => id === question.topic)) {
      throw wrong("topic", "No lesson or lab has this id.");
    }
    if (question.kind === "code") {
      if (options.length > 0) throw wrong("options", "A code question has none.");
    } else if (options.length < 2 || options.some(({ label }, at) => label !== LABELS[at])) {
      throw wrong("options", `${OPTION_COUNT} Label them a, b, c and so on, in order.`);
    }
    return { ...question, options };
  });
  return { questions, earlierEditions: new Map(data.questions.map((it) => [it.id, it.earlier])) };
}

function addKeys(questions: QuestionView[], file: string, topics: Topic[]): Question[] {
  const { data, mistake } = readDataFile(file, KeyFile);
  const written = new Map(Object.entries(data.answers));
  const stray = [...written.keys()].find((id) => !questions.some((question) => question.id === id));
  if (stray) throw mistake(["answers", stray], `There is no question "${stray}".`);

  return questions.map((question) => {
    const wrong = (field: string, message: string): Error =>
      mistake(["answers", question.id, field], `${field}: ${message}`);
    const key = written.get(question.id);
    if (!key) throw mistake(["answers"], `"${question.id}" has no answer.`);

    const parsed = readAnswer(question, key.answer);
    if (parsed.problem !== undefined) throw wrong("answer", parsed.problem);
    const { answer } = parsed;

    const why: Record<string, string> =
      typeof key.why === "string" ? { [answer.join()]: key.why } : key.why;
    const owed = question.kind === "code" ? answer : question.options.map(({ label }) => label);
    if (Object.keys(why).sort().join() !== owed.join()) {
      throw wrong("why", `Explain exactly these: ${owed.join(", ")}.`);
    }

    const see = resolveLink(key.see ?? question.topic, topics);
    if (!see) throw wrong("see", BAD_LINK);
    return { ...question, key: { answer, why, see } };
  });
}
