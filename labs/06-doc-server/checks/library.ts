// What the checks know of a server's documents. The lab's own program is handed seeded ones.
// A server given with --command has its own, which the checks learn from the server itself.

import { unescape as decodeId } from "node:querystring";
import {
  anyString,
  anyText,
  fieldsOf,
  inAnyOrder,
  inEachEra,
  inOneEra,
  itemsOf,
  type Json,
  type JsonObject,
  type ListName,
  OpenedServer,
  oneOf,
  parseJson,
  satisfying,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";

export const INDEX = "docs://documents";
export const TEMPLATE = "docs://documents/{doc_id}";
/** The id that the brief asks of an outside server whose index does not work yet. */
const FALLBACK_ID = "plan.md";

/** An outside server's id may hold half a surrogate pair, for which encodeURIComponent throws. */
export const encodeId = (id: string): string => encodeURIComponent(Buffer.from(id).toString());
export const uriOf = (id: string): string => `${INDEX}/${encodeId(id)}`;

/** Parameters such as a charset are free. */
export const mime = (type: string) =>
  satisfying(show(type), (it) => textOf(it).split(";")[0]?.trim() === type);

export class Library extends OpenedServer {
  /** Undefined for an outside server. */
  readonly seeded?: Record<string, string>;
  /** Never empty. Ids that need no escaping come first. */
  ids: [string, ...string[]] = [FALLBACK_ID];
  /** False while `ids` is only a guess. */
  knowsAllIds = false;

  constructor(t: Tester, server: OpenedServer, seeded?: Library["seeded"]) {
    super(t, server);
    this.seeded = seeded;
  }

  async learnIds(): Promise<void> {
    const ids = this.seeded ? Object.keys(this.seeded) : await this.askForIds();
    const isPlain = (id: string) => encodeId(id) === id;
    const [first, ...rest] = [...ids.filter(isPlain), ...ids.filter((id) => !isPlain(id))];
    if (first === undefined) return;
    this.ids = [first, ...rest];
    this.knowsAllIds = true;
  }

  private async askForIds(): Promise<string[]> {
    if (!this.greeting.capabilities?.resources) return [];
    const ask = () => this.wire.request("resources/read", { uri: INDEX });
    const { result } = await this.t.transcript.routine(ask);
    const ids = parseJson(textOf(result?.contents?.[0]?.text));
    return itemsOf(ids).filter((id) => typeof id === "string");
  }

  /** A document's text, through the tool. */
  async read(id: string): Promise<string> {
    const result = await this.mustSucceed("read_doc_contents", { doc_id: id });
    const content = [{ type: "text", text: anyString }] as const;
    return this.t.match(result, { content }, "The result of read_doc_contents").content[0].text;
  }

  /** A document through the template: one item of plain text, under a URI for that id. */
  async fetch(id: string): Promise<JsonObject> {
    const result = await this.readResource(uriOf(id));
    // Which signs are escaped is free, but no URI has a space.
    const isItsUri = (it: Json) =>
      it === uriOf(id) || (!/\s/.test(textOf(it)) && decodeId(textOf(it)) === `${INDEX}/${id}`);
    const uri = satisfying(show(uriOf(id), 200), isItsUri);
    const contents = [{ uri, mimeType: mime("text/plain") }];
    return this.t.match(result, { contents }, `The read of ${uriOf(id)}`);
  }

  async mustFetch(id: string, text: string, when = "The"): Promise<void> {
    this.t.match(await this.fetch(id), { contents: [{ text }] }, `${when} read of ${uriOf(id)}`);
  }

  async mustNotFind(uri: string, what = `The error for ${uri}`): Promise<void> {
    const error = await this.wire.error("resources/read", { uri });
    // In 2025-11-25 the code is only a SHOULD, and the SDKs do not agree on it.
    if (this.era === "modern") this.t.match(error, { code: -32602 }, what);
    if (this.seeded && error.data?.uri !== undefined) {
      this.t.match(error, { data: { uri: oneOf(uri, new URL(uri).href) } }, what);
    }
  }

  /** A MIME type in a list is optional. Some SDKs of outside servers make one up. */
  async mustListAs(list: ListName, wanted: string, type: string): Promise<void> {
    const { mimeType } = fieldsOf(await this.mustList(list, wanted));
    if (this.seeded && mimeType) this.t.match(mimeType, mime(type), `The listed type of ${wanted}`);
  }

  /** Does the same with each of these ids. A failure for an empty document says that it is one. */
  async tryEach(ids: string[], steps: (id: string) => Promise<unknown>): Promise<void> {
    for (const id of ids) {
      if (this.seeded?.[id] === "")
        await this.t.awkward("a document that is empty", () => steps(id));
      else await steps(id);
    }
  }

  /** What a document holds before any edit. */
  async original(id: string): Promise<string> {
    return this.seeded?.[id] ?? this.t.transcript.routine(() => this.read(id));
  }

  /** The tool takes just these required strings, and it and they are all described. */
  async mustDescribe(name: string, args: string[]): Promise<void> {
    this.mustDeclare("tools");
    const tool = await this.mustList("tools", name);
    const described = { type: "string", description: anyText };
    const all = [...new Set([...args, ...Object.keys(fieldsOf(tool?.inputSchema?.properties))])];
    const properties = Object.fromEntries(args.map((arg) => [arg, described]));
    const inputSchema = { properties, required: inAnyOrder(args) };
    this.t.match(tool, { description: anyText, inputSchema }, `The listed ${name}`);
    this.t.match(all, args, `The list of the arguments of ${name}`);
  }
}

type Converse = (t: Tester, library: Library) => Promise<unknown>;
export type Documents = Record<string, string>;

/** Talks to a server in each era. `todos` are the TODOs that the conversation needs. */
export function withLibrary(
  todos: string[],
  converse: Converse,
  { documents = seededDocuments, inEras = inEachEra, needsNewServer = false } = {},
): (t: Tester) => Promise<void> {
  return (t) => {
    t.relevantTodos = todos;
    const seeded = t.command ? undefined : documents(t);
    const talk = async (server: OpenedServer) => {
      const library = new Library(t, server, seeded);
      await library.learnIds();
      await converse(t, library);
    };
    const args = [JSON.stringify(seeded ?? {})];
    return inEras(t, talk, needsNewServer ? () => ({ args }) : args);
  };
}

/** The same in one era only, for a finer point of a feature that another check tries in both. */
export function withOneLibrary(todos: string[], converse: Converse, documents = seededDocuments) {
  return withLibrary(todos, converse, { documents, inEras: inOneEra });
}

function seededDocuments({ random }: Tester): Documents {
  const stem = random.name();
  const ids = [
    `${stem}.md`,
    `${stem}-b.txt`,
    `${random.name()}.json`,
    `${random.text()}.md`,
    `C++ & 100% café ${random.name()}.txt`,
  ];
  const text = () => ` ${random.text()}.\r\n"${random.text()}" é ${random.text()}\n`;
  const first = text();
  // The first two are alike, so that an edit which reaches another document shows.
  const documents = Object.fromEntries(ids.map((id, at) => [id, at < 2 ? first : text()]));
  return { ...documents, [`empty-${random.name()}.md`]: "" };
}
