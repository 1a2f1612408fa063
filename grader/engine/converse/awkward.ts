// The awkward cases that both the labs and doctor try. grader/rig/awkward.ts has the rest.

import { show } from "../wire/json.ts";
import type { AwkwardCase, Tester } from "./tester.ts";

export function cases<T>(table: [what: string, value: T][]): AwkwardCase<T>[] {
  return table.map(([what, value]) => ({ what, value }));
}

/** Names that every JavaScript object seems to have. Put one in an object as `{ [name]: value }`. */
export const INHERITED_NAMES = ["constructor", "__proto__"].map((value) => ({
  what: `the name ${show(value)}, which every object inherits`,
  value,
}));

/** Texts that are almost this one, and must not be taken for it. */
export function nearMisses(text: string): AwkwardCase<string>[] {
  const last = text.at(-1) ?? "";
  const otherCase =
    text.toUpperCase() === text
      ? text.toLowerCase()
      : text.replace(/[a-z](?=[^a-z]*$)/, (it) => it.toUpperCase());
  const misses = cases([
    ["a longer text that starts with", `${text}0`],
    ["a longer text that ends with", `x${text}`],
    ["the start of", text.slice(0, -1)],
    ["another letter case of", otherCase],
    ["a space after", `${text} `],
    ["other punctuation in", text.replace(/[_.-](?=[^_.-]*$)/, (it) => (it === "_" ? "-" : "_"))],
    ["a percent-encoding of", `${text.slice(0, -1)}%${last.charCodeAt(0).toString(16)}`],
    ["a slash after", `${text}/`],
    ["a part added to", `${text}.x`],
  ]);
  return misses
    .filter(({ value }) => value !== text)
    .map(({ what, value }) => ({ what: `${what} ${show(text, 60)}`, value }));
}

export function awkwardTexts(t: Pick<Tester, "random">): AwkwardCase<string>[] {
  const text = t.random.plainText();
  return cases([
    ["an empty text", ""],
    ["a text with white space at its ends", ` \t${text} \n`],
    ["a text of several lines", `${text}\r\n\n${t.random.plainText()}\u2028.`],
    ["a text with signs that mean something in a pattern", `$& $1 $$ .* (${text}) \\d {x} %41 a+b`],
    ["a text with emoji and combining accents", `é e\u0301 😀\u200b ${text}`],
    ["a text that looks like JSON", "null"],
  ]);
}

/** Legal ids of requests, and progress tokens. */
export function awkwardIds(t: Pick<Tester, "random">): AwkwardCase<string | number>[] {
  const ids = [0, "", -t.random.int(1, 999), String(t.random.int(1, 999)), 2 ** 40, "constructor"];
  return ids.map((value) => ({ what: `the id ${show(value)}`, value }));
}
