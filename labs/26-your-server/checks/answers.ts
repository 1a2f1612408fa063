// Compares what tools answer. A word that comes from the clock or from chance is not the same in
// each run, so a difference counts only if it lasts over several runs.

import { itemsOf, type Json, type JsonObject, textOf } from "../../../grader/author.ts";
import { isKey, leavesOf, spellPlace } from "./values.ts";

export function isSuccess({ result }: JsonObject): boolean {
  return result != null && !result.isError;
}

/** What a model reads of a response. Of a block that is no text, its URI, name and MIME type. */
export function textIn({ result, error }: JsonObject): string {
  if (error) return [textOf(error.message), JSON.stringify(error.data)].filter(Boolean).join(" ");
  const parts = itemsOf(result?.content).flatMap((block) => {
    const { text, uri, name, mimeType } = { ...Object(block), ...Object(block?.resource) };
    return [text, uri, name, mimeType].map(textOf);
  });
  return parts.filter(Boolean).join("\n");
}

/** All that a response says. */
export function answerOf(response: JsonObject): string {
  const { result, error } = response;
  const leaves = leavesOf({ content: result?.content, data: result?.structuredContent, error });
  const lines = leaves.map(({ place, value }) => `${place.findLast(isKey)} ${value ?? ""}`);
  return [isSuccess(response) ? "success" : "failure", ...lines].join("\n");
}

const WORD = /(?<![\p{L}\p{N}])-?\d+(\.\d+)?(?![\p{L}\p{N}])|[\p{L}\p{M}\p{N}]+|\p{So}/gu;

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

/** Each word and each pair of neighbours, numbered if it repeats, so that order and count matter. */
function partsOf(answer: string): Set<string> {
  const words = answer.match(/[\p{L}\p{N}]+|[^\s]/gu) ?? [];
  const pairs = [...words, ""].map((word, at) => `${words[at - 1] ?? ""} ${word}`);
  const counts = new Map<string, number>();
  for (const part of [...words, ...pairs]) counts.set(part, (counts.get(part) ?? 0) + 1);
  return new Set(
    [...counts].flatMap(([part, n]) => Array.from({ length: n }, (_, i) => `${i} ${part}`)),
  );
}

/** True if something is in every one of `always`, and in none of `never`. */
export function isOnlyIn([first, ...always]: Set<string>[], never: Set<string>[]): boolean {
  const isKept = (part: string) => always.every((it) => it.has(part));
  return [...(first ?? [])].some((part) => isKept(part) && !never.some((it) => it.has(part)));
}

/** Each side has the answers of several runs, which took turns with those of the other side. */
export function differ(ours: string[], theirs: string[]): boolean {
  if (ours.some((answer) => theirs.includes(answer))) return false;
  const [a, b] = [ours.map(partsOf), theirs.map(partsOf)];
  return isOnlyIn(a, b) || isOnlyIn(b, a);
}

const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
const backwards = (text: string) => [...text].reverse().join("");

/** The ways in which an echo may give a text back, case aside. */
const SPELLINGS = [
  escaped,
  (text: string) => text,
  (text: string) => escaped(backwards(text)),
  backwards,
];

/** The words of an answer that do not merely repeat an argument, or an argument's name or default. */
export function ownWords(answer: string, args: JsonObject, defaults: Json[]): Set<string> {
  const values = [...Object.values(args), ...defaults].flatMap((value) =>
    value === undefined ? [] : [leavesOf(value).map((leaf) => `${leaf.value}`.trim())],
  );
  // The longest first, since a short one may be a part of it.
  values.sort((a, b) => b.join().length - a.join().length);
  let rest = answer.toLowerCase();
  for (const texts of values) {
    for (const spell of SPELLINGS) {
      rest = withoutInOrder(
        rest,
        texts.filter(Boolean).map((text) => spell(text).toLowerCase()),
      );
    }
  }
  const names = leavesOf(args).flatMap(({ place }) => wordsOf(spellPlace(place)));
  return new Set(wordsOf(rest).filter((word) => !names.includes(word)));
}

/** Takes the texts out only if they first appear in their order: a sorted list is no echo. */
function withoutInOrder(answer: string, texts: string[]): string {
  const starts = [...new Set(texts)].map((text) => indexOfWhole(answer, text, 0));
  if (starts.some((start, at) => start < (starts[at - 1] ?? 0))) return answer;
  return texts.reduce((rest, text) => {
    const kept: string[] = [];
    let from = 0;
    for (let at = indexOfWhole(rest, text, 0); at >= 0; at = indexOfWhole(rest, text, from)) {
      kept.push(rest.slice(from, at));
      from = at + text.length;
    }
    return [...kept, rest.slice(from)].join(" ");
  }, answer);
}

/** Where the text stands. A short one does not count as a part of a longer word or number. */
function indexOfWhole(answer: string, text: string, from: number): number {
  const joins = (left: string, right: string) =>
    /[\p{L}\p{N}]$/u.test(left) && /^[\p{L}\p{N}]/u.test(right);
  for (let at = answer.indexOf(text, from); at >= 0; at = answer.indexOf(text, at + 1)) {
    const end = at + text.length;
    const isPart = joins(answer.charAt(at - 1), text) || joins(text.slice(-1), answer.charAt(end));
    if (!isPart || text.length >= 8) return at;
  }
  return -1;
}
