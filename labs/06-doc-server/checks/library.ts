// What the checks know of a server's documents. The lab's own program is handed seeded ones.
// A server given with --command has its own, which the checks learn from the server itself.

import {
  anyText,
  type Era,
  inAnyOrder,
  including,
  inEachEra,
  type Json,
  matches,
  type Opened,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { parseJson } from "../../../grader/engine/wire/json.ts";

export const INDEX = "docs://documents";
export const TEMPLATE = "docs://documents/{doc_id}";
/** The id that the brief asks of an outside server whose index does not work yet. */
const FALLBACK_ID = "plan.md";

export const uriOf = (id: string): string => `${INDEX}/${encodeURIComponent(id)}`;

export class Library {
  readonly wire: Wire;
  readonly era: Era;
  readonly greeting: Json;
  /** Undefined for an outside server. */
  readonly seeded?: Record<string, string>;
  /** Never empty. Ids that need no escaping come first. */
  ids: [string, ...string[]] = [FALLBACK_ID];
  /** False while `ids` is only a guess. */
  knowsAllIds = false;
  private readonly t: Tester;

  constructor(t: Tester, server: Opened, seeded?: Library["seeded"]) {
    this.t = t;
    this.wire = server.wire;
    this.era = server.era;
    this.greeting = server.greeting;
    this.seeded = seeded;
  }

  async learnIds(): Promise<void> {
    const ids = this.seeded ? Object.keys(this.seeded) : await this.askForIds();
    const isPlain = (id: string) => encodeURIComponent(id) === id;
    const [first, ...rest] = [...ids.filter(isPlain), ...ids.filter((id) => !isPlain(id))];
    if (first === undefined) return;
    this.ids = [first, ...rest];
    this.knowsAllIds = true;
  }

  private async askForIds(): Promise<string[]> {
    if (!this.greeting.capabilities?.resources) return [];
    const ask = () => this.wire.request("resources/read", { uri: INDEX });
    const { result } = await this.t.transcript.routine(ask);
    const ids = parseJson(result?.contents?.[0]?.text);
    return Array.isArray(ids) ? ids.filter((id) => typeof id === "string") : [];
  }

  /** A document's text, through the tool. */
  async read(id: string): Promise<string> {
    const result = await this.succeed("read_doc_contents", { doc_id: id });
    this.t.match(result, { content: [{ type: "text" }] }, "The result of read_doc_contents");
    return result.content[0].text;
  }

  /** A document's text, through the template. */
  async fetch(id: string): Promise<Json> {
    const result = await this.wire.result("resources/read", { uri: uriOf(id) });
    this.t.match(result, { contents: [{ uri: anyText }] }, `The read of ${uriOf(id)}`);
    return result;
  }

  /** What a document holds before any edit. */
  async original(id: string): Promise<string> {
    return this.seeded?.[id] ?? this.t.transcript.routine(() => this.read(id));
  }

  async succeed(name: string, args: object): Promise<Json> {
    const result = await this.wire.result("tools/call", { name, arguments: args });
    this.t.assert(
      !result.isError,
      `${name} should succeed here, but it gave a tool error.`,
      result,
    );
    return result;
  }

  /** `why` starts the sentence: "There is no such document". */
  async refuse(name: string, args: object, why: string): Promise<void> {
    const response = await this.wire.request("tools/call", { name, arguments: args });
    const { result, error } = response;
    const got = error ? "a JSON-RPC error, which the model may never see" : "a success";
    this.t.assert(
      result?.isError === true,
      `${why}, so this should be a result with isError: true. It is ${got}.`,
      response,
    );
    const saysWhy = matches(result.content, including({ type: "text", text: anyText }));
    this.t.assert(saysWhy, "A tool error needs a text block that tells the model why.", result);
  }

  /** The item of a list that has this value under this key. */
  async listed(method: string, list: string, key: string, value: string): Promise<Json> {
    const items: Json[] = [];
    let cursor: unknown;
    do {
      const page = await this.wire.result(method, cursor === undefined ? undefined : { cursor });
      items.push(...page[list]);
      cursor = page.nextCursor ?? undefined;
    } while (cursor !== undefined);
    const found = items.map((item) => item[key]);
    this.t.match(found, including(value), `The list of each ${key} in ${method}`);
    return items[found.indexOf(value)];
  }

  declares(capability: string): void {
    const capabilities = { [capability]: {} };
    this.t.match(this.greeting, { capabilities }, "What the server says of itself");
  }

  /** The tool takes just these required strings, and it and they are all described. */
  async describes(name: string, args: string[]): Promise<void> {
    this.declares("tools");
    const tool = await this.listed("tools/list", "tools", "name", name);
    const described = { type: "string", description: anyText };
    const properties = Object.fromEntries(args.map((arg) => [arg, described]));
    const inputSchema = { properties, required: inAnyOrder(args) };
    this.t.match(tool, { description: anyText, inputSchema }, `The listed ${name}`);
  }
}

/** Talks to a fresh server in each era. `todos` are the TODOs that the conversation needs. */
export function withLibrary(
  todos: string[],
  converse: (t: Tester, library: Library) => Promise<unknown>,
): (t: Tester) => Promise<void> {
  return (t) => {
    t.relevantTodos = todos;
    const seeded = t.command ? undefined : seededDocuments(t);
    const talk = async (server: Opened) => {
      const library = new Library(t, server, seeded);
      await library.learnIds();
      await converse(t, library);
    };
    return inEachEra(t, talk, [JSON.stringify(seeded ?? {})]);
  };
}

function seededDocuments({ random }: Tester): Record<string, string> {
  const stem = random.name();
  const ids = [
    `${stem}.md`,
    `${stem}-b.txt`,
    `${random.name()}.md`,
    `${random.text()}.md`,
    `C++ & 100% café ${random.name()}.txt`,
  ];
  const text = () => ` ${random.text()}.\n"${random.text()}" é ${random.text()}\n`;
  const documents = Object.fromEntries(ids.map((id) => [id, text()]));
  return { ...documents, [`empty ${random.name()}.md`]: "" };
}
