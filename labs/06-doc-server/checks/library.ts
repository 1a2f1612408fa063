// What the checks know of a server's documents. The lab's own program is handed seeded ones.
// A server given with --command has its own, which the checks learn from the server itself.

import {
  anyString,
  anyText,
  inAnyOrder,
  inEachEra,
  itemsOf,
  type JsonObject,
  OpenedServer,
  parseJson,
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

  /** A document's text, through the template. */
  async fetch(id: string): Promise<JsonObject> {
    const result = await this.readResource(uriOf(id));
    return this.t.match(result, { contents: [{ uri: anyText }] }, `The read of ${uriOf(id)}`);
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
    const talk = async (server: OpenedServer) => {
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
