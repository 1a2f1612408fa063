// Reads a config file as strictly as a host does, and says where it goes wrong.

import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { parse, printParseErrorCode, visit } from "jsonc-parser";
import { UsageError } from "../../../engine/course/errors.ts";
import { type Json, MAX_JSON_DEPTH, nestsTooDeeply, show } from "../../../engine/wire/json.ts";
import type { Finding } from "../../findings.ts";
import * as rules from "./rules.ts";

const MAX_MEGABYTES = 20;

const SYNTAX: Record<string, string> = {
  CommaExpected: "A comma is missing before this.",
  ColonExpected: "A colon is missing before this.",
  CloseBraceExpected: "A } is missing.",
  CloseBracketExpected: "A ] is missing.",
  EndOfFileExpected:
    "More follows the end of the JSON. Is there a } too many, or a second block pasted in?",
  InvalidCommentToken: "This host allows no comments.",
  InvalidSymbol: 'This is no JSON. Names and text need straight double quotes (").',
  UnexpectedEndOfString: "A string lacks its closing quote.",
  InvalidCharacter: "A string has a raw tab or control character in it.",
};

export interface ConfigFile {
  /** Undefined if a host could not read it. */
  value?: Json;
  findings: Finding[];
  /** Where the value at this path is. The text there is never shown, since it may be a secret. */
  locate(...path: (string | number)[]): string;
}

/** `lenient` allows the comments and trailing commas that VS Code does. */
export function readConfig(file: string, lenient: boolean): ConfigFile {
  const bytes = readBytes(file);
  const findings: Finding[] = [];
  const places = new Map<string, string>();
  const locate = (...path: (string | number)[]) => places.get(JSON.stringify(path)) ?? file;
  const badEncoding = (message: string) =>
    findings.push(rules.wrongEncoding(message, { location: file }));

  // UTF-16 has a zero in every ASCII character, and JSON in UTF-8 has none.
  if (bytes.subarray(0, 4).includes(0)) {
    badEncoding(
      "The file is UTF-16, as Windows PowerShell's > writes it. Save it as UTF-8 without a byte order mark.",
    );
    return { findings, locate };
  }
  const text = new TextDecoder().decode(bytes);
  if (bytes[0] === 0xef && !lenient) {
    badEncoding(
      "The file starts with a byte order mark, which hosts refuse. Save it as UTF-8 without one.",
    );
  }
  if (!isUtf8(bytes))
    badEncoding(
      "The file is not UTF-8, so its accented letters reach the host garbled. Save it as UTF-8.",
    );

  let isBroken = false;
  const options = { disallowComments: !lenient, allowTrailingComma: lenient };
  const at = (line: number, column: number) => `${file}:${line + 1}:${column + 1}`;
  visit(
    text,
    {
      onObjectProperty(name, _offset, _length, line, column, parents) {
        const key = JSON.stringify([...parents(), name]);
        const message = `${show(name)} is there twice, so the first is lost.`;
        const location = at(line, column);
        if (places.has(key) && !isBroken) findings.push(rules.duplicateKey(message, { location }));
        places.set(key, location);
      },
      onError(code, offset, length, line, column) {
        // Later errors mostly follow from the first.
        if (isBroken) return;
        const finding = syntaxFinding(printParseErrorCode(code), text, offset, length);
        findings.push({ ...finding, location: at(line, column) });
        isBroken = true;
      },
    },
    options,
  );
  return { value: isBroken ? undefined : parse(text, [], options), findings, locate };
}

function syntaxFinding(code: string, text: string, offset: number, length: number): Finding {
  const token = text.slice(offset, offset + length);
  const isBadEscape = code === "InvalidEscapeCharacter" || code === "InvalidUnicode";
  if (isBadEscape || /^"[a-z]:\\[^\\]/i.test(token)) {
    const message = "A single backslash starts an escape in JSON. Write \\\\ or / in a path.";
    return rules.backslashes(message);
  }
  const { invalidJson } = rules;
  if (token.startsWith("`"))
    return invalidJson("Remove the ``` lines that were pasted with the JSON.");
  if (text.trim() === "") return invalidJson("The file is empty.");
  if (/^[\]}]/.test(token) && text.slice(0, offset).trimEnd().endsWith(",")) {
    return invalidJson(`A comma comes before this ${token}, and JSON allows no trailing comma.`);
  }
  return invalidJson(SYNTAX[code] ?? "The JSON breaks off here.");
}

function readBytes(file: string): Buffer {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > MAX_MEGABYTES * 2 ** 20)
      throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
    const bytes = readFileSync(file);
    if (nestsTooDeeply(String(bytes)))
      throw new Error(`it nests over ${MAX_JSON_DEPTH} levels deep`);
    return bytes;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UsageError(
      `${file} cannot be read: ${code === "ENOENT" ? "there is no such file" : message}.`,
    );
  }
}
