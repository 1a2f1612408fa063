// Reads examples.json. Each mistake in it is named, with its line.

import type { Node, ParseError } from "jsonc-parser";
import {
  isObject,
  type Json,
  type JsonObject,
  nestsTooDeeply,
  show,
  type Tester,
} from "../../../grader/author.ts";

export const EXAMPLES = "examples.json";
export const LAB_FOLDER = "26-your-server";
const MAX_EXAMPLES = 100;
const SAMPLE =
  '{ "tool": "find_book", "arguments": { "title": "Emma" }, "expect": { "text": "Austen" } }';

export interface Call {
  tool: string;
  arguments: JsonObject;
  /** What the user fills in if the tool asks. Absent: the user declines. */
  answer?: JsonObject;
}

export interface Example extends Call {
  line: number;
  expect: { text: string[]; without: string[]; error: string[]; structured?: Json };
}

export class ExamplesMistake extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

export async function readExamples(t: Tester): Promise<Example[]> {
  const file = t.code?.get(`${LAB_FOLDER}/${EXAMPLES}`);
  try {
    if (!file) throw new ExamplesMistake(1, `There is no file labs/${LAB_FOLDER}/${EXAMPLES}.`);
    if (file.problem) throw new ExamplesMistake(1, file.problem);
    return await t.graderWork(parseExamples(file.text));
  } catch (error) {
    if (!(error instanceof ExamplesMistake)) throw error;
    t.about = `${EXAMPLES} ${error.line}`;
    return t.fail(`${EXAMPLES}, line ${error.line}: ${error.message}`);
  }
}

/** Comments and a comma at the end of a list are allowed. */
export async function parseExamples(text: string): Promise<Example[]> {
  const { parseTree, getNodeValue, printParseErrorCode } = await import("jsonc-parser");
  const lineAt = (offset = 0) => text.slice(0, offset).split("\n").length;
  const mistake = (at: { offset: number } | undefined, message: string) =>
    new ExamplesMistake(lineAt(at?.offset), message);
  // The parser's objects have no prototype, which comparisons would notice.
  const jsonOf = (node?: Node): Json => node && JSON.parse(JSON.stringify(getNodeValue(node)));

  function fields(node: Node, what: string, known: string[]): Map<string, Node | undefined> {
    if (node.type !== "object") {
      throw mistake(node, `${what} must be an object, but is ${show(jsonOf(node), 40)}.`);
    }
    const found = new Map<string, Node | undefined>();
    for (const [key, value] of (node.children ?? []).map(({ children = [] }) => children)) {
      const name = String(key?.value);
      if (found.has(name)) throw mistake(key, `${what} has the field ${show(name)} twice.`);
      if (!known.includes(name)) {
        const allowed = known.map((it) => show(it)).join(", ");
        throw mistake(key, `${what} has the unknown field ${show(name)}. It may have ${allowed}.`);
      }
      found.set(name, value);
    }
    return found;
  }

  function texts(name: string, node?: Node): string[] {
    if (!node) return [];
    const values = [jsonOf(node)].flat();
    const filled = values.flatMap((it) => (typeof it === "string" && it.trim() ? [it] : []));
    if (filled.length > 0 && filled.length === values.length) return filled;
    const wanted = "a text that is not empty, or a list of such texts";
    throw mistake(node, `"${name}" must be ${wanted}, but is ${show(jsonOf(node), 40)}.`);
  }

  function object(name: string, node?: Node): JsonObject | undefined {
    const value = jsonOf(node);
    if (value === undefined || isObject(value)) return value;
    throw mistake(node, `"${name}" must be an object, but is ${show(value, 40)}.`);
  }

  function expectation(node: Node): Example["expect"] {
    const found = fields(node, '"expect"', ["text", "without", "structured", "error"]);
    const [text, without, error] = [
      texts("text", found.get("text")),
      texts("without", found.get("without")),
      texts("error", found.get("error")),
    ];
    const structured = jsonOf(found.get("structured"));
    if (isObject(structured) && Object.keys(structured).length === 0) {
      throw mistake(node, '"structured" is empty, so any result would fit it. Name a field.');
    }
    if (found.size === 0) {
      throw mistake(node, '"expect" is empty. Give it "text", "without", "structured" or "error".');
    }
    if (error.length > 0 && (text.length > 0 || structured !== undefined)) {
      throw mistake(
        node,
        '"error" expects a failure, while "text" and "structured" expect a success.',
      );
    }
    return { text, without, error, structured };
  }

  function example(node: Node): Example {
    const found = fields(node, "An example", ["tool", "arguments", "expect", "answer", "why"]);
    const [tool, expect] = [jsonOf(found.get("tool")), found.get("expect")];
    if (typeof tool !== "string" || tool === "") {
      throw mistake(node, 'This example needs "tool", with the name of the tool to call.');
    }
    if (!expect) {
      throw mistake(
        node,
        'This example needs "expect", such as { "text": "a part of the result" }.',
      );
    }
    return {
      line: lineAt(node.offset),
      tool,
      arguments: object("arguments", found.get("arguments")) ?? {},
      answer: object("answer", found.get("answer")),
      expect: expectation(expect),
    };
  }

  if (text.includes("\0")) throw mistake(undefined, "The file is not UTF-8. Save it as UTF-8.");
  if (text.split(/[[{]/).length > 5000 || nestsTooDeeply(text, 64)) {
    throw mistake(undefined, "The file has too many brackets. Put large inputs into test-data/.");
  }
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [syntax] = errors;
  if (syntax) {
    const cause = printParseErrorCode(syntax.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    const place = text.slice(syntax.offset).split(/\r?\n/, 1)[0];
    const where = place ? `at ${show(place, 40)}` : "at the end of the line";
    throw mistake(syntax, `This is not JSON: ${cause}, ${where}.`);
  }
  if (root && root.type !== "array") {
    throw mistake(root, `The file must hold a list of examples: [${SAMPLE}]`);
  }
  const nodes = root?.children ?? [];
  if (nodes.length === 0) throw mistake(root, `There is no example yet. One looks like ${SAMPLE}`);
  if (nodes.length > MAX_EXAMPLES) {
    throw mistake(
      nodes[MAX_EXAMPLES],
      `There are ${nodes.length} examples. The limit is ${MAX_EXAMPLES}.`,
    );
  }
  return nodes.map(example);
}

export function nameOf({ tool, line }: Example): string {
  return `The example of ${tool} in line ${line}`;
}
