// Compares what tools answer. A word that comes from the clock or from chance is not the same in
// each run, so a difference counts only if it lasts over several runs.

import { itemsOf, type Json, type JsonObject, parseJson, textOf } from "../../../grader/author.ts";
import { leavesOf, spellPlace } from "./values.ts";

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

/** All that a response says, as plain text, without the escapes of JSON. */
export function answerOf(response: JsonObject): string {
  const { result } = response;
  const blocks = itemsOf(result?.content).map((block) => parseJson(textOf(block?.text)) ?? block);
  const leaves = leavesOf(
    Object([...blocks, result?.structuredContent ?? response.error?.message]),
  );
  const lines = leaves.map(({ place, value }) => `${keyOf(place)} ${value ?? ""}`);
  return [isSuccess(response) ? "success" : "failure", ...lines].join("\n");
}

const keyOf = (place: (string | number)[]) =>
  place.findLast((key) => typeof key === "string") ?? "";

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/-?\p{N}+(?:\.\p{N}+)?|[\p{L}\p{M}]+|\p{So}/gu) ?? [];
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

/** The words of an answer that do not merely repeat an argument, in any case or backwards. */
export function ownWords(answer: string, args: JsonObject, defaults: Json[]): Set<string> {
  let rest = ` ${wordsOf(answer).join(" ")} `;
  const spell = (text: string) => wordsOf(text).join(" ");
  for (const value of [...Object.values(args), ...defaults]) {
    const texts = leavesOf(value).map((leaf) => String(leaf.value));
    const backwards = texts.map((text) => [...text].reverse().join(""));
    for (const spelling of [texts, backwards]) rest = withoutInOrder(rest, spelling.map(spell));
  }
  const names = leavesOf(args).flatMap(({ place }) => wordsOf(spellPlace(place)));
  return new Set(wordsOf(rest).filter((word) => !names.includes(word)));
}

/** Takes the texts out only where all of them stand in their order: a sorted list is no echo. */
function withoutInOrder(answer: string, texts: string[]): string {
  const wanted = texts.filter(Boolean);
  let from = 0;
  for (const text of wanted) {
    from = answer.indexOf(` ${text} `, from);
    if (from < 0) return answer;
    from += text.length + 1;
  }
  // With doubled spaces, a text that repeats is found each time.
  const spaced = (text: string) => text.replaceAll(" ", "  ");
  const rest = wanted.reduce(
    (all, text) => all.replaceAll(` ${spaced(text)} `, ""),
    spaced(answer),
  );
  return rest.replace(/ +/g, " ");
}
