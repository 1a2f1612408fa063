// The awkward cases, for `t.eachAwkward`. The seed changes their spelling, never which kinds are tried.

import { cases, INHERITED_NAMES } from "../engine/converse/awkward.ts";
import type { AwkwardCase, Tester } from "../engine/converse/tester.ts";
import { show } from "../engine/wire/json.ts";
import type { Action } from "./harness/handlers.ts";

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
