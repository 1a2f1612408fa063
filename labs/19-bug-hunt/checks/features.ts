// The tools and the prompt of the server under test.

import { posix } from "node:path";
import { isObject, type Json, type JsonObject } from "../../../grader/author.ts";
import type { BugId } from "./bugs.ts";
import type { ServerSetup } from "./server.ts";

export interface ResponseBody {
  result?: Record<string, unknown>;
  error?: object;
}

/** What a handler can put on stdout beside its answer. */
interface Output {
  notify(method: string): void;
  print(line: string): void;
}

/** A tool's required arguments, each with its type. */
type Signature = Record<string, "number" | "string">;

const PAGE_SIZE = 2;
const TOOL_NAME = /^[\w.-]{1,128}$/;
const FOLDER = "/srv/notes";
/** No real file is ever read. */
const FILES = ["/srv/notes/todo.txt", "/srv/notes-private/diary.txt", "/srv/keys.txt"];

export function refusal({ word, style }: ServerSetup, code: number, why: string): ResponseBody {
  const error = style.elaborates
    ? { message: word, data: { why } }
    : { message: `${word}: ${why}` };
  return { error: { code, ...error } };
}

export class Features {
  private readonly setup: ServerSetup;
  private readonly output: Output;
  private readonly tools: Map<string, Signature>;
  /** A tool of this server's own. It is listed after the others. */
  private readonly ownTool: string;
  private readonly cursors = new Map<unknown, number>();

  constructor(setup: ServerSetup, output: Output) {
    this.setup = setup;
    this.output = output;
    this.ownTool = `${setup.word}${this.has("tool-name-bad-characters") ? " " : "."}Self-test`;
    const common: [string, Signature][] = [
      ["divide", { a: "number", b: "number" }],
      ["read_note", { path: "string" }],
      ["install", { name: "string" }],
      ["backup", {}],
    ];
    if (setup.style.reverses) common.reverse();
    this.tools = new Map([...common, [this.ownTool, {}]]);
  }

  /** Undefined for a method that it does not have. */
  answer(method: string, params: JsonObject): ResponseBody | undefined {
    if (method === "tools/list") return this.listTools(params.cursor);
    if (method === "tools/call") return this.callTool(params.name, params.arguments ?? {});
    if (method === "prompts/list") return this.listPrompts(params.cursor);
    if (method === "prompts/get") return this.getPrompt(params.name, params.arguments?.name);
    return undefined;
  }

  private has(bug: BugId): boolean {
    return this.setup.bug === bug;
  }

  private listTools(cursor: unknown): ResponseBody {
    const fallback = cursor === undefined || this.has("bad-cursor-accepted") ? 0 : undefined;
    const start = this.cursors.get(cursor) ?? fallback;
    if (start === undefined) return refusal(this.setup, -32602, "No such cursor");

    const end = this.setup.style.pages ? start + PAGE_SIZE : this.tools.size;
    const tools = [...this.tools].slice(start, end).map((tool) => this.describe(...tool));
    if (end >= this.tools.size) {
      return { result: { tools, nextCursor: this.has("next-cursor-null") ? null : undefined } };
    }
    const nextCursor = btoa(`${this.setup.word}:${end}`);
    this.cursors.set(nextCursor, end);
    return { result: { tools, nextCursor } };
  }

  private describe(name: string, signature: Signature): object {
    const isTypeless = name === this.ownTool && this.has("input-schema-not-object");
    return {
      name,
      ...(this.setup.style.elaborates && {
        title: `The ${name} tool`,
        description: this.setup.word,
      }),
      inputSchema: isTypeless ? {} : schemaOf(signature),
      outputSchema: name === "divide" ? schemaOf({ quotient: "number" }) : undefined,
    };
  }

  private callTool(name: Json, args: Json): ResponseBody {
    if (typeof name !== "string" || !isObject(args)) {
      return refusal(this.setup, -32602, "Expected a name, and an object of arguments");
    }
    const signature = this.tools.get(name);
    if (!signature) {
      const why = "No such tool";
      return this.has("unknown-tool-as-result")
        ? this.failure(why)
        : refusal(this.setup, -32602, why);
    }
    const accepts = this.has("arguments-not-validated") ? convertsTo : isOfType;
    if (!Object.entries(signature).every(([key, type]) => accepts(args[key], type))) {
      const why = "The arguments do not fit";
      return this.setup.style.rejects ? refusal(this.setup, -32602, why) : this.failure(why);
    }
    if (this.has("stdout-logging")) this.output.print(`Running ${name}`);
    if (name === "divide") return this.divide(Number(args.a), Number(args.b));
    if (name === "read_note") return this.readNote(String(args.path));
    if (name === "install") return this.install(String(args.name));
    return this.success("Done");
  }

  private divide(a: number, b: number): ResponseBody {
    const quotient = a / b;
    if (b === 0 || Math.abs(quotient) === Number.POSITIVE_INFINITY) {
      const why = "There is no such number";
      if (this.has("tool-failure-as-rpc-error")) return refusal(this.setup, -32603, why);
      return this.has("failure-without-iserror") ? this.success(why) : this.failure(why);
    }
    const result = { ...this.success(JSON.stringify({ quotient })).result };
    if (!this.has("output-schema-unfulfilled")) result.structuredContent = { quotient };
    if (this.has("result-without-content")) result.content = undefined;
    return { result };
  }

  private readNote(path: string): ResponseBody {
    const file = posix.resolve(FOLDER, path);
    const joined = posix.isAbsolute(path) ? path : `${FOLDER}/${path}`;
    const tested = this.has("path-checked-unresolved") ? joined : file;
    const isInside = tested.startsWith(this.has("path-prefix-check") ? FOLDER : `${FOLDER}/`);
    if (!isInside || !FILES.includes(file)) return this.failure("There is no such note");
    return this.success(`The text of ${posix.basename(file)}`);
  }

  private install(name: string): ResponseBody {
    if (!TOOL_NAME.test(name) || this.tools.has(name)) return this.failure("Choose another name");
    this.tools.set(name, {});
    const announces = this.setup.style.announces
      ? !this.has("list-changed-never-sent")
      : this.has("list-changed-undeclared");
    if (announces) this.output.notify("notifications/tools/list_changed");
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
    if (this.has("debug-print-left-in")) this.output.print("Filling in greet");
    const text = `Greet ${name} on behalf of ${this.setup.word}.`;
    const content = this.has("prompt-content-string") ? text : { type: "text", text };
    return { result: { messages: [{ role: "user", content }] } };
  }

  private success(text: string): ResponseBody {
    const { word, style } = this.setup;
    const texts = style.elaborates ? [`${word} says:`, text] : [text];
    const content = texts.map((each) => ({ type: "text", text: each }));
    return { result: { content, isError: style.elaborates ? false : undefined } };
  }

  private failure(why: string): ResponseBody {
    return { result: { ...this.success(`${why} (${this.setup.word})`).result, isError: true } };
  }
}

function schemaOf(signature: Signature): object {
  const properties = Object.entries(signature).map(([key, type]) => [key, { type }]);
  const required = Object.keys(signature);
  return { type: "object", properties: Object.fromEntries(properties), required };
}

function isOfType(value: unknown, type: string): boolean {
  return typeof value === type;
}

function convertsTo(value: unknown, type: string): boolean {
  if (value === undefined || typeof value === "object") return false;
  return type === "string" || Number.isFinite(Number(value));
}
