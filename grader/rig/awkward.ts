// The awkward cases, for `t.eachAwkward`. The seed changes their spelling, never which kinds are tried.

import type { AwkwardCase, Tester } from "../engine/converse/tester.ts";
import { show } from "../engine/wire/json.ts";
import type { Action } from "./harness/handlers.ts";

function cases<T>(table: [what: string, value: T][]): AwkwardCase<T>[] {
  return table.map(([what, value]) => ({ what, value }));
}

/** Names that every JavaScript object seems to have. Put one in an object as `{ [name]: value }`. */
export const INHERITED_NAMES = ["constructor", "__proto__"].map((value) => ({
  what: `the name ${show(value)}, which every object inherits`,
  value,
}));

/** Legal names of tools, prompts, arguments and keys. */
export function awkwardNames(t: Tester): AwkwardCase<string>[] {
  return [
    ...INHERITED_NAMES,
    ...cases([
      ["a name with capitals, a dot and a hyphen", `${t.random.plainName()}.Get-All`],
      ['the name "0"', "0"],
    ]),
  ];
}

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

export function awkwardTexts(t: Tester): AwkwardCase<string>[] {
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

/** Values that a test of truth takes for absent. */
export const FALSY_VALUES = [0, "", false, null].map((value) => ({
  what: `the value ${show(value)}`,
  value,
}));
export const EMPTY_VALUES = [
  ...FALSY_VALUES,
  ...cases<object>([
    ["an empty list", []],
    ["an empty object", {}],
  ]),
];

/** Legal ids of requests, and progress tokens. */
export function awkwardIds(t: Tester): AwkwardCase<string | number>[] {
  const ids = [0, "", -t.random.int(1, 999), String(t.random.int(1, 999)), 2 ** 40, "constructor"];
  return ids.map((value) => ({ what: `the id ${show(value)}`, value }));
}

/** Two ids that are different, and the same as keys of an object. */
export function idsAlike(t: Tester): AwkwardCase<[number, string]> {
  const id = t.random.int(1000, 9999);
  return { what: `the ids ${id} and "${id}" side by side`, value: [id, String(id)] };
}

type Pair = [string, string];

/** Two different pairs that become one key when each is joined. */
export function pairsAlike(
  t: Tester,
  separators = ["", ":", "/", ".", "_", "__", "-", " ", ",", "|"],
): AwkwardCase<[Pair, Pair]>[] {
  return separators.map((mark) => {
    const [a, b, c] = [t.random.plainName(), t.random.plainName(), t.random.plainName()];
    const pairs: [Pair, Pair] = [
      [a + mark + b, c],
      [a, b + mark + c],
    ];
    return {
      what: `the pairs ${show(pairs[0])} and ${show(pairs[1])}, which look alike when joined`,
      value: pairs,
    };
  });
}

/** A block of every kind, with the optional fields. Two are text, and neither comes first. */
export function everyKindOfContent(t: Tester) {
  const [data, uri] = [btoa(t.random.plainText()), `notes://${t.random.plainName()}`];
  return [
    { type: "image", data, mimeType: "image/png" },
    { type: "text", text: t.random.plainText(), annotations: { priority: 0 } },
    { type: "text", text: t.random.plainText(), _meta: { "example.com/seen": false } },
    { type: "audio", data, mimeType: "audio/wav" },
    { type: "resource_link", uri, name: t.random.plainName() },
    { type: "resource", resource: { uri, text: "" } },
  ];
}

/** Legal results of tools/call. */
export function awkwardToolResults(t: Tester): AwkwardCase<Record<string, unknown>>[] {
  const text = (value: string) => [{ type: "text", text: value }];
  return cases<Record<string, unknown>>([
    ["a result with several blocks", { content: everyKindOfContent(t), isError: false }],
    ["a result with no block", { content: [] }],
    ["a result whose text is empty", { content: text("") }],
    [
      "a failed result with two blocks",
      { content: [...text("No."), ...text(t.random.plainText())], isError: true },
    ],
    [
      "a result with structuredContent and _meta",
      {
        content: text("0"),
        structuredContent: { count: 0, more: false, note: "", next: null },
        _meta: { "example.com/trace": t.random.plainName() },
      },
    ],
  ]);
}

/** Exceptions that are neither a plain Error nor an RpcError, as actions of a handler. */
export function awkwardThrows(t: Tester): AwkwardCase<Extract<Action, { throws: string }>>[] {
  const throws = t.random.plainText();
  return [
    { what: "a TypeError", value: { throws, as: "TypeError" } },
    {
      what: "an Error that has a numeric `code`, but is no RpcError",
      value: { throws, as: "coded" },
    },
    { what: "a thrown text", value: { throws, as: "text" } },
    { what: "a thrown null", value: { throws, as: "null" } },
  ];
}
