// Reduces code to hashes that survive renaming, reformatting and new comments.

import { RollingHash, TokenHash, WinnowFilter } from "@dodona/dolos-core";
import jsTokens from "js-tokens";
import type { LabName } from "../course/lab.ts";
import { type Code, folderOf, isScript } from "./code.ts";
import { referenceCode, skeletonOf } from "./sources.ts";

/** Tokens in a fingerprint. Any shared run of RUN + WINDOW - 1 tokens gives a shared one. */
const RUN = 12;
const WINDOW = 4;
/** A run this long that is in the skeleton counts as given: word for word, or but for its names. */
const GIVEN_TEXT = 6;
const GIVEN_SHAPE = 16;
/** Characters compared in one student's lab. It is several times the longest reference. */
const MAX_LAB_TEXT = 200_000;

/** How much of the reference a copy of it has. What is added around it makes no difference. */
const COPIED_SHARE = 0.7;

const KEYWORDS = new Set(
  (
    "async await break case catch class continue default delete do else export extends false " +
    "finally for function if import in instanceof new null of return switch this throw true try " +
    "typeof undefined while yield"
  ).split(" "),
);
/** What a formatter adds or takes away, and what means nothing. */
const NOISE = new Set([";", ",", "(", ")", "{", "}", "const", "let", "var"]);

export interface Token {
  text: string;
  /** The text, or only its kind where a copier could choose another. */
  shape: string;
  line: number;
}

type FileTokens = [file: string, tokens: Token[]];

export interface Fingerprint {
  hash: number;
  file: string;
  firstLine: number;
  lastLine: number;
}

/** For one lab, or for the helpers that lie outside any. */
export class Fingerprinter {
  /** Every hash that a copy of the reference could have. */
  readonly reference: ReadonlySet<number>;
  /** Members that the kit names, as in `.params`. Nobody can rename those. */
  private readonly members: ReadonlySet<string>;
  private readonly givenTexts: ReadonlySet<number>;
  private readonly givenShapes: ReadonlySet<number>;
  /** The same code is read in several ways, one after the other. */
  private last?: { code: Code; files: FileTokens[] };

  constructor(skeleton: Code, reference: Code) {
    const texts = (code: Code) => [...code.values()].map(({ text }) => text);
    this.members = new Set(texts(reference).flatMap((text) => text.match(/(?<=\.)\w+/g) ?? []));
    const given = texts(skeleton).map((text) => this.tokensOf(text));
    this.givenTexts = new Set(given.flatMap((tokens) => runHashes(tokens, "text", GIVEN_TEXT)));
    this.givenShapes = new Set(given.flatMap((tokens) => runHashes(tokens, "shape", GIVEN_SHAPE)));
    this.reference = new Set(
      texts(reference).flatMap((text) =>
        runHashes(this.ownTokens(this.tokensOf(text)), "shape", RUN),
      ),
    );
  }

  /** In the order of the code. What the skeleton gave leaves none. */
  fingerprintsOf(code: Code): Fingerprint[] {
    const filter = new WinnowFilter(RUN, WINDOW);
    return this.tokensIn(code).flatMap(([file, all]) => {
      const tokens = this.ownTokens(all);
      return filter.fingerprints(tokens.map(({ shape }) => shape)).map(({ hash, start, stop }) => ({
        hash,
        file,
        firstLine: tokens[start]?.line ?? 1,
        lastLine: tokens[stop]?.line ?? 1,
      }));
    });
  }

  /** By file, as far as a lab is compared. */
  tokensIn(code: Code): FileTokens[] {
    if (this.last?.code === code) return this.last.files;
    let room = MAX_LAB_TEXT;
    const files = [...code].map(([file, { text }]): FileTokens => {
      const tokens = this.tokensOf(text.slice(0, room));
      room = Math.max(0, room - text.length);
      return [file, tokens];
    });
    this.last = { code, files };
    return files;
  }

  private ownTokens(tokens: Token[]): Token[] {
    const isGiven = new Uint8Array(tokens.length);
    const mark = (by: "text" | "shape", length: number, given: ReadonlySet<number>) =>
      runHashes(tokens, by, length).forEach((hash, at) => {
        if (given.has(hash)) isGiven.fill(1, at, at + length);
      });
    mark("text", GIVEN_TEXT, this.givenTexts);
    mark("shape", GIVEN_SHAPE, this.givenShapes);
    return tokens.filter((_token, at) => !isGiven[at]);
  }

  private tokensOf(source: string): Token[] {
    const tokens: Token[] = [];
    let line = 1;
    for (const { type, value } of jsTokens(source)) {
      if (type === "IdentifierName" || type === "Punctuator") {
        const isMember = tokens.at(-1)?.text.endsWith(".") && this.members.has(value);
        const isFixed = type === "Punctuator" || isMember || KEYWORDS.has(value);
        if (!NOISE.has(value)) tokens.push({ text: value, shape: isFixed ? value : "name", line });
      } else if (type !== "WhiteSpace") {
        // The kind of quote is a formatter's choice too.
        const text = type === "StringLiteral" ? `"${value.slice(1, -1)}"` : value;
        if (!/Comment|LineTerminator/.test(type)) tokens.push({ text, shape: type, line });
        if (value.includes("\n")) line += value.split("\n").length - 1;
      }
    }
    return tokens;
  }
}

const hasher = new TokenHash();

/** A hash for the run of this length that starts at each token. */
export function runHashes(tokens: Token[], by: "text" | "shape", length: number): number[] {
  const rolling = new RollingHash(length);
  return tokens.map((token) => rolling.nextHash(hasher.hashToken(token[by]))).slice(length - 1);
}

/** The scripts in one folder, in order of name. Data files are not compared. */
export function scriptsIn(code: Code, isWanted: (folder: string) => boolean): Code {
  const files = [...code].filter(([key]) => isWanted(folderOf(key)) && isScript(key));
  return new Map(files.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** True if the lab's code holds the reference, names and layout aside, and is not the reference itself. */
export function isCopyOfReference(lab: LabName, code: Code): boolean {
  const scripts = (all: Code) => scriptsIn(all, (folder) => folder === lab.folder);
  const [own, reference] = [scripts(code), scripts(referenceCode())];
  if ([...own].every(([key, { path }]) => path === reference.get(key)?.path)) return false;
  const fingerprinter = new Fingerprinter(scripts(skeletonOf(lab)), reference);
  const hashesOf = (it: Code) => new Set(fingerprinter.fingerprintsOf(it).map(({ hash }) => hash));
  const [wanted, found] = [hashesOf(reference), hashesOf(own)];
  return [...wanted].filter((hash) => found.has(hash)).length > COPIED_SHARE * wanted.size;
}
