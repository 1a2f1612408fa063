import { readFileSync, statSync } from "node:fs";
import * as v from "valibot";
import { isNode, LineCounter, parseDocument, visit, type YAMLError } from "yaml";
import { decodeUnicode } from "./decode.ts";
import { UsageError } from "./errors.ts";
import { displayPath } from "./paths.ts";
import { plain } from "./plain.ts";

/** The keys and indexes that lead to a value in a file. */
export type Place = readonly unknown[];

export interface DataFile<T> {
  data: T;
  /** An error that starts with the file, line and column of `place`. */
  mistake(place: Place, message: string): UsageError;
}

export const Text = v.pipe(v.string("Expected text."), v.trim(), v.nonEmpty("This is empty."));
export const Id = v.pipe(Text, v.regex(/^[a-z0-9-]+$/, "An id is made of a-z, 0-9 and hyphens."));
export const Format = v.literal("1", "This version of mcplab reads format 1 only.");

/**
 * Reads a YAML or JSON file that a person may have edited. Every value is read as text, so that an
 * option such as `no` or `1.10` stays as it was typed.
 */
export function readDataFile<T>(
  file: string,
  schema: v.GenericSchema<unknown, T>,
  maxKilobytes = 1024,
  /** What may not follow a bare value. Where values are prose, even "# " may be part of one. */
  notAComment = /^[ \t]*#/,
): DataFile<T> {
  const lineCounter = new LineCounter();
  const mistakeAt = (offset: number, message: string): UsageError => {
    const { line, col } = lineCounter.linePos(offset);
    return new UsageError(plain(`${displayPath(file)}:${line}:${col}: ${message}`));
  };
  const source = readText(file, maxKilobytes);
  const document = parseDocument(source, { schema: "failsafe", lineCounter, prettyErrors: false });

  const [syntax] = [...document.errors, ...document.warnings];
  if (syntax) {
    throw mistakeAt(syntax.pos[0], syntaxProblem(syntax, file.endsWith(".json")));
  }
  visit(document, {
    Alias(_, { range }) {
      throw mistakeAt(range?.[0] ?? 0, `Aliases are not supported. ${QUOTE_IT}`);
    },
    // YAML would silently cut "see issue #4" down to "see issue".
    Scalar(_, { type, range }) {
      if (type !== "PLAIN" || !range || !notAComment.test(source.slice(range[1], range[2]))) return;
      throw mistakeAt(range[1], 'The text after "#" would be lost. Quote it, or move the comment.');
    },
  });

  const mistake = (place: Place, message: string): UsageError => {
    const node = document.getIn(place, true);
    if (isNode(node) || place.length === 0) {
      return mistakeAt((isNode(node) && node.range?.[0]) || 0, message);
    }
    return mistake(place.slice(0, -1), message);
  };
  const parsed = v.safeParse(schema, document.toJS());
  if (parsed.success) return { data: parsed.output, mistake };
  // A misspelt field is both unknown and missing. The unknown one is the one to point at.
  const issue = parsed.issues.find(({ expected }) => expected === "never") ?? parsed.issues[0];
  throw mistake(issue.path?.map(({ key }) => key) ?? [], describe(issue));
}

const QUOTE_IT = 'Text that starts with a symbol, or holds ": ", needs quotes round it.';

/** A JSON file is read as YAML, whose parser has words that its writer does not know. */
function syntaxProblem({ code, message }: YAMLError, isJson: boolean): string {
  if (code === "DUPLICATE_KEY") return "This name is there twice. Keep one of the two lines.";
  if (!isJson) return `${message}. ${QUOTE_IT}`;
  const [, bracket] = /end with a ([}\]])/.exec(message) ?? [];
  if (bracket) return `A closing ${bracket} is missing, here or further up.`;
  const form = 'Each line looks like "name": "value", with a comma at its end.';
  return `A quote, a colon, a comma or a bracket is missing or extra, here or just before. ${form}`;
}

function readText(file: string, maxKilobytes: number): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`There is no file ${file}`);
  if (stats.size > maxKilobytes * 1024) {
    throw new UsageError(`${file} is larger than the limit of ${maxKilobytes} KB.`);
  }
  const text = decodeUnicode(readFileSync(file));
  if (/[\0\uFFFD]/.test(text)) throw new UsageError(`${file} is not UTF-8. Save it as UTF-8.`);
  return text;
}

function describe(issue: v.BaseIssue<unknown>): string {
  const last = issue.path?.at(-1);
  if (last?.origin === "key" && issue.type.endsWith("object")) {
    return issue.expected === "never"
      ? `Unknown field "${last.key}".`
      : `"${last.key}" is missing.`;
  }
  return typeof last?.key === "string" ? `${last.key}: ${issue.message}` : issue.message;
}

/** Throws at the first value that repeats an earlier one. */
export function refuseRepeats(values: string[], mistake: (index: number) => Error): void {
  const repeat = values.findIndex((value, index) => values.indexOf(value) < index);
  if (repeat >= 0) throw mistake(repeat);
}
