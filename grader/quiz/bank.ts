import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { bareName, isNamed, unreleasedLabs } from "../engine/course/catalogue.ts";
import { readDataFile, refuseRepeats } from "../engine/course/data-file.ts";
import { UsageError } from "../engine/course/errors.ts";
import { hasFinal, notOutYet } from "../engine/course/handout.ts";
import { ROOT } from "../engine/course/paths.ts";
import { loadSyllabus } from "../engine/course/syllabus.ts";
import { BankFile, type WrittenEntry } from "./bank-schema.ts";
import { BAD_LINK, resolveLink, syllabusTopics } from "./links.ts";
import type { ReadingLink, Topic } from "./question.ts";

/** A practice question before a seed has shuffled or generated it. It holds its key. */
export interface Entry {
  /** `topic/id`: unique across banks, and what history and answers files refer to. */
  id: string;
  topic: string;
  see: ReadingLink;
  written: WrittenEntry;
}

export interface Banks {
  /** Those that have questions and are out, in the syllabus's order. */
  topics: Topic[];
  entries: Entry[];
}

/**
 * Loads every practice bank. A mistake throws an error that starts with file:line:column.
 * `extra` has more bank files, or folders of them, such as an instructor's own.
 */
export function loadBanks({ extra = [] }: { extra?: string[] } = {}): Banks {
  const banks: Banks = { topics: syllabusTopics(loadSyllabus()), entries: [] };
  for (const file of [join(ROOT, "course", "quizzes"), ...extra].flatMap(bankFiles)) {
    addBank(banks, file);
  }
  const later = unreleasedLabs().map(({ id }) => id);
  const topics = banks.topics.filter(
    ({ id }) => !later.includes(id) && banks.entries.some(({ topic }) => topic === id),
  );
  const entries = topics.flatMap(({ id }) => banks.entries.filter(({ topic }) => topic === id));
  return { topics, entries };
}

function bankFiles(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  // Editors and archivers leave hidden copies, such as "._errors.yaml".
  const names = readdirSync(path).filter((name) => /^[^.].*\.ya?ml$/i.test(name));
  return names.sort().map((name) => join(path, name));
}

function addBank({ topics, entries }: Banks, file: string): void {
  const { data, mistake } = readDataFile(file, BankFile);
  const link = (see: string, ...place: unknown[]): ReadingLink => {
    const found = resolveLink(see, topics);
    if (!found) throw mistake([...place, "see"], `see: ${BAD_LINK}`);
    return found;
  };

  if (!topics.some(({ id }) => id === data.topic)) {
    if (!data.title || !data.see || data.topic === "final") {
      const help = 'A new topic needs "title" and "see", and is not called "final".';
      throw mistake(["topic"], `No lesson or lab has the id "${data.topic}". ${help}`);
    }
    topics.push({ id: data.topic, title: data.title, reading: link(data.see) });
  }
  const reading = link(data.see ?? data.topic);

  for (const [index, written] of data.questions.entries()) {
    const place = ["questions", index];
    const id = `${data.topic}/${written.id}`;
    if (entries.some((entry) => entry.id === id)) {
      throw mistake([...place, "id"], `This topic already has a question "${written.id}".`);
    }
    if (written.kind === "single" || written.kind === "multiple" || written.kind === "order") {
      const [field, choices] =
        written.kind === "order" ? ["steps", written.steps] : ["options", written.options];
      refuseRepeats(
        choices.map(({ text }) => text),
        (at) => mistake([...place, field, at], "This repeats an earlier one."),
      );
    }
    const see = "see" in written && written.see ? link(written.see, ...place) : reading;
    entries.push({ id, topic: data.topic, see, written });
  }
}

/** Finds a topic by its id, or a lab's topic by its number or folder name. */
export function findTopic({ topics }: Banks, name: string): Topic {
  const wanted = bareName(name);
  const folder = /^\d+$/.test(wanted) ? `labs/${wanted.padStart(2, "0")}-` : `labs/${wanted}/`;
  const topic = topics.find(({ id }) => id === wanted);
  const found = topic ?? topics.find(({ reading }) => reading.href.startsWith(folder));
  if (found) return found;
  const later = unreleasedLabs().find((lab) => isNamed(lab, name));
  if (later) throw new UsageError(notOutYet(`Lab ${later.folder}, with its quiz,`));
  const known = [...topics.map(({ id }) => id), ...(hasFinal() ? ["final"] : [])].join(", ");
  throw new UsageError(`There is no quiz "${name}". The topics are: ${known}.`);
}
