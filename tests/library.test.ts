// The library that labs 01-04 and 11-17 add up to, as its readers meet it.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { labNames } from "../grader/engine/course/catalogue.ts";
import { referenceOf } from "../grader/engine/pick/sources.ts";
import { read } from "./support/files.ts";

const labs = labNames().filter(({ folder }) => /^(0[1-4]|1[1-7])-/.test(folder));
const library = [...referenceOf(labs)];

const SEAM = "Service|Accept|Endpoint|Link|Transport|Fetch";
const DOC = /^(?:\/\*\*(?<doc>(?:(?!\*\/).)*)\*\/\n)?export /;
const FUNCTION = /function (?<name>\w+)\((?<parameters>.*?)\)(?:: (?<result>[^\n]+))? \{$/;
const CLASS = /class (?<name>\w+) implements (?<result>Link) .*?constructor\((?<parameters>.*?)\)/;
const exportsOf = (text) =>
  [FUNCTION, CLASS].flatMap(({ source }) => [...text.matchAll(RegExp(DOC.source + source, "gms"))]);

/** These make wrappers, or a demo's whole set-up. */
const NO_WRAPPERS = ["wrapService", "wrapLink", "eavesdrop"];

/** Each export that takes a seam first, and gives one. */
const wrappers = library.flatMap(([key, { text }]) =>
  exportsOf(text).flatMap(({ groups: { doc = "", name, parameters, result } }) => {
    const first = new RegExp(`^[^:]*: (?:Eras<)?(${SEAM})\\b`).exec(parameters)?.[1];
    // A Fetch to wrap comes among the options.
    const wraps = result === "Fetch" ? result : first;
    const gives = new RegExp(`(${SEAM}|Routes)$`).exec(result)?.[1];
    return wraps && gives && !NO_WRAPPERS.includes(name) ? { key, doc, name, wraps, gives } : [];
  }),
);

test("the map has every exported wrapper, with its types and its lab, and no other", () => {
  const row = /^\| `(\w+)` +\| `(\w+)` +\| `(\w+)` +\| (\d\d) /gm;
  const rows = [...readFileSync("docs/library.md", "utf8").matchAll(row)];
  expect(rows.map((cells) => cells.slice(1).join(" ")).sort()).toEqual(
    wrappers
      .map(({ name, wraps, gives, key }) => `${name} ${wraps} ${gives} ${key.slice(0, 2)}`)
      .sort(),
  );
  expect(rows.length).toBeGreaterThan(0);
});

test("each wrapper's doc comment starts with the type that it wraps", () => {
  const silent = wrappers.filter(({ doc, wraps }) => !doc.match(`^[\\s*]*Wraps an? ${wraps}\\b`));
  expect(silent.map(({ name }) => name)).toEqual([]);
});

test("each brief from lab 11 on that adds a wrapper links to the map", () => {
  const folders = new Set(
    wrappers.map(({ key }) => key.split("/")[0]).filter((each) => each > "11"),
  );
  for (const folder of folders) {
    expect(read(`labs/${folder}/README.md`)).toContain("library.md#what-wraps-what");
  }
});

test("no lab reopens a type, or imports from a later lab", () => {
  const reopening = library.filter(([, { text }]) => text.includes("declare module"));
  expect(reopening.map(([key]) => key)).toEqual([]);
  const forward = library.filter(([key, { text }]) =>
    [...text.matchAll(/from "\.\.\/(\d\d)-/g)].some(([, number]) => number > key.slice(0, 2)),
  );
  expect(forward.map(([key]) => key)).toEqual([]);
});
