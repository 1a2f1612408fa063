// The tools and the prompt of the server under test.

import { posix } from "node:path";
import { isObject, type Json, type JsonObject, textOf } from "../../../grader/author.ts";
import type { BugId } from "./bugs.ts";
import type { Setup } from "./server.ts";
import type { Variant } from "./variants.ts";

export interface ResponseBody {
  result?: Record<string, unknown>;
  error?: object;
}

/** What a handler can put on stdout beside its answer. */
interface Output {
  notify(method: string): void;
  print(line: string): void;
  runsTool(): void;
}

/** A tool's required arguments, each with its type. */
type Signature = Record<string, "number" | "string">;

const TOOL_NAME = /^[\w.-]{1,128}$/;
const FOLDER = "/srv/notes";
/** No real file is ever read. */
const FILES = ["/srv/notes/todo.txt", "/srv/notes-private/diary.txt", "/srv/keys.txt"];

export function refusal({ word, style }: Setup, code: number, why: string): ResponseBody {
  const error = style.elaborates
    ? { message: word, data: { why } }
    : { message: `${word}: ${why}` };
  return { error: { code, ...error } };
}

/** The variant's error, or its value as a result, or else silence. */
export function wrongAnswer(setup: Setup, { code, value }: Variant): ResponseBody {
  if (code) return refusal(setup, code, "That cannot be done");
  return isObject(value) ? { result: value } : {};
}

export class Features {
  private readonly setup: Setup;
  private readonly output: Output;
  private readonly tools: Map<string, Signature>;
  /** Tools of this server's own, by their place in the list. */
  private readonly ownTools: Record<string, string>;
  private readonly cursors = new Map<unknown, number>();

  constructor(setup: Setup, output: Output) {
    this.setup = setup;
    this.output = output;
    const [first, middle, last] = ["Q", `9${setup.word}`, `${setup.word}.Self-test`];
    this.ownTools = { first, middle, last };
    const common: [string, Signature][] = [
      ["divide", { a: "number", b: "number" }],
      ["read_note", { path: "string" }],
      ["install", { name: "string" }],
      ["backup", {}],
    ];
    if (setup.style.reverses) common.reverse();
    const own = (name: string): [string, Signature] => [name, {}];
    const longest = setup.style.spaces ? [own(setup.word.padEnd(128, "x"))] : [];
    const listed = [own(first), ...common.toSpliced(2, 0, own(middle)), ...longest, own(last)];
    this.tools = new Map(listed);
  }

  /** Undefined for a method that it does not have. */
  answer(method: string, params: JsonObject): ResponseBody | undefined {
    if (method === "tools/list") return this.listTools(params.cursor);
    if (method === "tools/call") return this.callTool(params.name, params.arguments ?? {});
    if (method === "prompts/list") return this.listPrompts(params.cursor);
    if (method === "prompts/get") return this.getPrompt(params.name, params.arguments?.name);
    return undefined;
  }

  private has(bug: BugId): Variant | undefined {
    return this.setup.variant?.bug === bug ? this.setup.variant : undefined;
  }

  private listTools(cursor: unknown): ResponseBody {
    const accepted = this.has("bad-cursor-accepted");
    const fallback = cursor === undefined || accepted?.where === "first" ? 0 : undefined;
    const start = this.cursors.get(cursor) ?? fallback;
    if (start === undefined) {
      return accepted
        ? wrongAnswer(this.setup, accepted)
        : refusal(this.setup, -32602, "No such cursor");
    }

    const { pages, insists } = this.setup.style;
    const end = pages ? start + (insists ? 2 : 3) : this.tools.size;
    const tools = [...this.tools].slice(start, end).map((tool) => this.describe(...tool));
    const badCursor = this.has("next-cursor-null");
    if (end >= this.tools.size) return { result: { tools, nextCursor: badCursor?.value } };
    const nextCursor = badCursor && !badCursor.where ? end : btoa(`${this.setup.word}:${end}`);
    this.cursors.set(nextCursor, end);
    return { result: { tools, nextCursor } };
  }

  private describe(name: string, signature: Signature): object {
    const fieldOf = (bug: BugId, right: unknown) => {
      const variant = this.has(bug);
      return variant?.where && this.ownTools[variant.where] === name ? variant.value : right;
    };
    return {
      name: fieldOf("tool-name-bad-characters", name),
      ...(this.setup.style.elaborates && {
        title: `The ${name} tool`,
        description: this.setup.word,
      }),
      inputSchema: fieldOf("input-schema-not-object", schemaOf(signature)),
      outputSchema: name === "divide" ? schemaOf({ quotient: "number" }) : undefined,
    };
  }

  private callTool(name: Json, args: Json): ResponseBody {
    if (typeof name !== "string" || !isObject(args)) {
      return refusal(this.setup, -32602, "Expected a name, and an object of arguments");
    }
    const signature = this.tools.get(name);
    if (!signature) {
      const unknown = this.has("unknown-tool-as-result");
      return unknown
        ? wrongAnswer(this.setup, unknown)
        : refusal(this.setup, -32602, "No such tool");
    }
    const unchecked = this.has("arguments-not-validated");
    const accepts = unchecked?.where === "converts" ? convertsTo : isOfType;
    if (!Object.entries(signature).every(([key, type]) => accepts(args[key], type))) {
      if (unchecked && !unchecked.where) return wrongAnswer(this.setup, unchecked);
      const why = "The arguments do not fit";
      return this.setup.style.rejects ? refusal(this.setup, -32602, why) : this.failure(why);
    }
    this.output.runsTool();
    if (name === "divide") return this.divide(Number(args.a), Number(args.b));
    if (name === "read_note") return this.readNote(String(args.path));
    if (name === "install") return this.install(String(args.name));
    return this.success("Done");
  }

  private divide(a: number, b: number): ResponseBody {
    const quotient = a / b;
    if (b === 0 || Math.abs(quotient) === Number.POSITIVE_INFINITY) {
      const why = "There is no such number";
      const hidden = this.has("tool-failure-as-rpc-error");
      if (hidden) return wrongAnswer(this.setup, hidden);
      return this.has("failure-without-iserror") ? this.success(why) : this.failure(why);
    }
    const { elaborates, rejects } = this.setup.style;
    const result = { ...this.success(JSON.stringify({ quotient })).result };
    // Repeating the structured data as text is only advised.
    if (rejects) result.content = elaborates ? [{ type: "text", text: "Divided" }] : [];
    result.structuredContent = { quotient, ...(elaborates && { method: "floating point" }) };
    const unfulfilled = this.has("output-schema-unfulfilled");
    if (unfulfilled) result.structuredContent = unfulfilled.value;
    const contentless = this.has("result-without-content");
    if (contentless) result.content = contentless.value;
    return { result };
  }

  private readNote(path: string): ResponseBody {
    const file = posix.resolve(FOLDER, path);
    const joined = posix.isAbsolute(path) ? path : `${FOLDER}/${path}`;
    const tested = this.has("path-checked-unresolved") ? joined : file;
    const isInside = tested.startsWith(this.has("path-prefix-check") ? FOLDER : `${FOLDER}/`);
    if (!isInside || !FILES.includes(file)) return this.failure("There is no such note");
    return this.success(`Some words of ${this.setup.word}`);
  }

  private install(name: string): ResponseBody {
    if (!TOOL_NAME.test(name) || this.tools.has(name)) return this.failure("Choose another name");
    this.tools.set(name, {});
    const missing = this.has("list-changed-never-sent");
    const method = missing ? textOf(missing.value) : "notifications/tools/list_changed";
    const announces = this.setup.style.announces || this.has("list-changed-undeclared");
    if (announces && method) this.output.notify(method);
    return this.success("Installed");
  }

  private listPrompts(cursor: unknown): ResponseBody {
    if (cursor !== undefined) return refusal(this.setup, -32602, "No such cursor");
    return {
      result: { prompts: [{ name: "greet", arguments: [{ name: "name", required: true }] }] },
    };
  }

  private getPrompt(prompt: unknown, name: unknown): ResponseBody {
    if (prompt !== "greet" || typeof name !== "string") {
      return refusal(this.setup, -32602, "Expected greet, with a name");
    }
    const debugPrint = this.has("debug-print-left-in");
    if (debugPrint) this.output.print(textOf(debugPrint.value));
    const { word, style } = this.setup;
    const bad = this.has("prompt-content-string");
    const message = (where: string, role: string, right: object) => {
      return { role, content: bad && (bad.where ?? where) === where ? bad.value : right };
    };
    const text = `Greet ${name} on behalf of ${word}.`;
    const image = { type: "image", mimeType: "image/png", data: btoa(word) };
    const opening = style.elaborates ? [message("first", "assistant", image)] : [];
    return { result: { messages: [...opening, message("last", "user", { type: "text", text })] } };
  }

  private success(text: string): ResponseBody {
    const { word, style } = this.setup;
    const texts = style.elaborates ? [`${word} says:`, text] : [text];
    const annotations = style.elaborates ? { priority: 1 } : undefined;
    const content = texts.map((each) => ({ type: "text", text: each, annotations }));
    return { result: { content, isError: style.elaborates ? false : undefined } };
  }

  private failure(why: string): ResponseBody {
    return { result: { ...this.success(`${why} (${this.setup.word})`).result, isError: true } };
  }
}

function schemaOf(signature: Signature): object {
  const properties = Object.entries(signature).map(([key, type]) => [key, { type }]);
  const required = Object.keys(signature);
  if (required.length === 0) return { type: "object" };
  return { type: "object", properties: Object.fromEntries(properties), required };
}

function isOfType(value: unknown, type: string): boolean {
  return typeof value === type;
}

function convertsTo(value: unknown, type: string): boolean {
  if (value === undefined || typeof value === "object") return false;
  return type === "string" || Number.isFinite(Number(value));
}
