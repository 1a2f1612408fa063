import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { UsageError } from "../engine/course/errors.ts";

export interface Sheet {
  file: string;
  /** Without the empty ones. */
  rows: string[][];
  delimiter: string;
}

export type Cell = string | number | undefined;

const MAX_MEGABYTES = 20;
/** On a tie the first wins, since commas also occur in names and numbers. */
const DELIMITERS = ["\t", ";", ","];
const WORKBOOK = /\.(xls[xmb]?|ods|numbers)[\\/]?$/i;

/** Reads a table as a spreadsheet saves it. */
export function readSheet(file: string): Sheet {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isDirectory() && WORKBOOK.test(file)) throw notText(file);
  if (!stats?.isFile()) throw new UsageError(`There is no file ${file}.`);
  if (stats.size > MAX_MEGABYTES * 2 ** 20) {
    throw new UsageError(`${file} is over ${MAX_MEGABYTES} MB.`);
  }
  const text = decodeText(readFileSync(file));
  if (text.includes("\0")) throw notText(file);

  // The delimiter is the one that splits the most lines, outside quotes.
  const lines = text.replace(/"[^"]*"/g, "").split(/[\r\n]+/);
  const reach = (mark: string) => lines.filter((line) => line.includes(mark)).length;
  const [delimiter = ","] = DELIMITERS.filter(reach).sort((a, b) => reach(b) - reach(a));
  try {
    const rows: string[][] = parse(text.replace(/^sep=.\r?\n/i, ""), {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_empty_values: true,
      trim: true,
    });
    return { file, rows, delimiter };
  } catch (error) {
    throw new UsageError(`${file} cannot be read as CSV: ${(error as Error).message}`);
  }
}

function notText(file: string): UsageError {
  const what = WORKBOOK.test(file) ? "is a workbook" : "is no text, and may be a workbook";
  const advice = "Open it, save or export the sheet as CSV, and give that file.";
  return new UsageError(`${file} ${what}. ${advice}`);
}

/** The detector takes a tenth of a second to load, so a run that has no table does without it. */
function decodeText(bytes: Uint8Array): string {
  const { chardet }: typeof import("jschardet") = createRequire(import.meta.url)("jschardet");
  // With more candidates, a short list of names is taken for Cyrillic or Arabic.
  const options = { includeEncodings: ["utf-8", "windows-1252"], maxBytes: bytes.length + 1 };
  return legacyHookDecode(bytes, chardet.detect(bytes, options).encoding ?? undefined);
}

/** With a byte-order mark, without which Excel garbles accents. */
export function csvText(rows: Cell[][], delimiter = ","): string {
  const cast = { string: escapeFormula };
  return stringify(rows, { delimiter, bom: true, cast, quoted_match: /[,;\t\r\n]/ });
}

/**
 * Keeps text from becoming a formula, also for a spreadsheet that splits at another delimiter.
 * A lone "-" is how Moodle writes "never".
 */
function escapeFormula(text: string): string {
  return text === "-" ? text : text.replace(/(^|[,;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])/g, "$1'");
}

/** A heading, whatever its case, spaces and punctuation. */
export function headingKey(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, "");
}

/** "87.5", "87,5" or a spreadsheet's "8.75E+01". */
export function decimal(text = ""): number | undefined {
  const digits = text.normalize("NFKC").replace(",", ".");
  return /^\d+(\.\d+)?(e[+-]\d\d)?$/i.test(digits) ? Number(digits) : undefined;
}

export function rounded(value: number): number {
  return Math.round(value * 100) / 100;
}
