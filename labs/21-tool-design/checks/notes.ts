// The student's server on a scratch folder. The student names the tools, so checks ask for a kind.

import {
  anyNumber,
  anyString,
  anyText,
  type Era,
  fieldsOf,
  inEachEra,
  inOneEra,
  itemsOf,
  type Json,
  type JsonObject,
  listOf,
  OpenedServer,
  oneOf,
  type ScratchFolder,
  scratchFolder,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { mustBeThese, onlyUri, textIn } from "./results.ts";

/** Each kind of tool, by the word that its name has. */
export const KINDS = {
  search: { about: "1", todos: ["1"], args: ["query", "limit", "cursor"] },
  read: { about: "2 addReadTool", todos: ["2"], args: ["path", "cursor"] },
  image: { about: "3", todos: ["2", "3"], args: ["path"] },
  write: { about: "4", todos: ["2", "4"], args: ["path", "content", "overwrite"] },
};
export type Kind = keyof typeof KINDS;

const MAX_PAGES = 100;
/** Some SDKs of other languages write null for a field that is absent. */
const cursorOrNone = oneOf(undefined, null, anyText);

export class Notes extends OpenedServer {
  readonly folder: ScratchFolder;
  readonly tools: JsonObject[];

  constructor(t: Tester, server: OpenedServer, folder: ScratchFolder, tools: JsonObject[]) {
    super(t, server);
    this.folder = folder;
    this.tools = tools;
  }

  tool(kind: Kind): JsonObject {
    return findTool(this.t, this.tools, kind);
  }

  name(kind: Kind): string {
    return textOf(this.tool(kind).name);
  }

  call(kind: Kind, args: object): Promise<JsonObject> {
    return this.mustSucceed(this.name(kind), args);
  }

  /** The whole response to a call that may go either way. */
  attempt(kind: Kind, args: object): Promise<JsonObject> {
    return this.wire.request("tools/call", { name: this.name(kind), arguments: args });
  }

  /** A call that must give a tool error, whose text has each of `words`. */
  async mustFail(kind: Kind, args: object, why: string, words: string[] = []): Promise<void> {
    const result = await this.mustGiveToolError(this.name(kind), args, why);
    const text = textIn(result);
    for (const word of words) {
      const message = `${why}. The error should have "${word}", so that the model knows what to do next. It is ${show(text, 200)}.`;
      this.t.assert(text.toLowerCase().includes(word.toLowerCase()), message, result);
    }
  }

  async search(args: { query: string; limit?: number; cursor?: string }) {
    const result = await this.call("search", args);
    const notes = listOf({ path: anyString, snippet: anyString });
    const structuredContent = { notes, total: anyNumber, nextCursor: cursorOrNone };
    const what = `The result of ${this.name("search")}`;
    const page = this.t.match(result, { structuredContent }, what).structuredContent;
    const paths = page.notes.map(({ path }) => path);
    const { total, nextCursor } = page;
    return { result, notes: page.notes, paths, total, nextCursor: nextCursor ?? undefined };
  }

  /** The search pages from `start` on. */
  pages(query: string, limit?: number, start?: string) {
    return this.follow((cursor) => this.search({ query, limit, cursor }), start);
  }

  async readPart(path: string, cursor?: string) {
    const result = await this.call("read", { path, cursor });
    const structuredContent = { text: anyString, nextCursor: cursorOrNone };
    const what = `The result of ${this.name("read")}`;
    const { text, nextCursor } = this.t.match(
      result,
      { structuredContent },
      what,
    ).structuredContent;
    return { result, text, nextCursor: nextCursor ?? undefined };
  }

  parts(path: string) {
    return this.follow((cursor) => this.readPart(path, cursor));
  }

  async mustRead(path: string, text: string): Promise<void> {
    const parts = await this.parts(path);
    this.t.match(parts.map((part) => part.text).join(""), text, `The text of ${path}`);
  }

  async mustFind(query: string, paths: string[]): Promise<void> {
    const page = await this.search({ query });
    const what = `search for ${show(query)}`;
    mustBeThese(this.t, page.paths, paths, `The ${what}`);
    this.t.match(page.total, paths.length, `The total of the ${what}`);
  }

  /** The write must succeed, and change nothing but this note and the folders above it. */
  async mustWrite(path: string, content: string, overwrite?: boolean): Promise<JsonObject> {
    let result: JsonObject = {};
    const changes = await this.folder.changesDuring(async () => {
      result = await this.call("write", { path, content, overwrite });
    });
    this.t.match(await this.folder.read(path), content, `After the write, the file ${path}`);
    const other = changes.find((changed) => !`${path}/`.startsWith(`${changed}/`));
    this.t.assert(!other, `The write of ${path} also changed ${other}.`, result);
    return result;
  }

  /** `what` names the steps: "A refused write". */
  async mustChangeNothing(what: string, steps: () => Promise<unknown>): Promise<void> {
    const [changed] = await this.folder.changesDuring(steps);
    this.t.assert(!changed, `${what} should leave the disk as it is, but it changed ${changed}.`);
  }

  /** The URI in the link to the only note that has this text. */
  async uriOf(query: string): Promise<string> {
    return onlyUri(this.t, (await this.search({ query })).result);
  }

  private async follow<Page extends { nextCursor?: string }>(
    get: (cursor?: string) => Promise<Page>,
    start?: string,
  ): Promise<Page[]> {
    const pages = [await get(start)];
    for (let cursor = pages[0]?.nextCursor; cursor; cursor = pages.at(-1)?.nextCursor) {
      const endless = `There is still a nextCursor after ${MAX_PAGES} calls. Does it move on?`;
      this.t.assert(pages.length < MAX_PAGES, endless);
      pages.push(await get(cursor));
    }
    return pages;
  }
}

function wordsOf(name: Json): string[] {
  const words = textOf(name).split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/);
  return words.map((word) => word.toLowerCase());
}

/** Of several tools with the word, such as read_note and read_many, the one with the brief's arguments. */
export function findTool(t: Tester, tools: JsonObject[], kind: Kind): JsonObject {
  const { args } = KINDS[kind];
  const fits = ({ inputSchema }: JsonObject) =>
    args.every((arg) => arg in fieldsOf(inputSchema?.properties)) &&
    itemsOf(inputSchema?.required).every((arg) => args.includes(textOf(arg)));
  const named = tools.filter(({ name }) => wordsOf(name).includes(kind));
  const likely = named.filter(({ name }) => kind === "image" || !wordsOf(name).includes("image"));
  const found = likely.find(fits) ?? named.find(fits) ?? likely[0];
  if (found) return found;
  const names = show(tools.map(({ name }) => name));
  return t.fail(`No tool has the word "${kind}" in its name. The names are ${names}.`);
}

export async function servedFolder(t: Tester, secretsEndIn?: string) {
  const folder = await scratchFolder(t, {}, secretsEndIn);
  return { folder, env: { NOTES_DIR: folder.root } };
}

/** What the server has listed in each era. Only the checks of the definitions list them again. */
const listedTools = (): Partial<Record<Era, JsonObject[]>> => ({});

type Converse = (t: Tester, notes: Notes) => Promise<unknown>;

/** Talks to a fresh server on an empty folder, in one era. `todos` are the TODOs that this needs. */
export function withNotes(
  todos: string[],
  converse: Converse,
  { inEras = inOneEra, secretsEndIn = ".md", listsAgain = false } = {},
): (t: Tester) => Promise<void> {
  return (t) => {
    t.relevantTodos = todos;
    const talk = async (server: OpenedServer, { folder }: { folder: ScratchFolder }) => {
      const listed = t.shared(listedTools);
      const known = listsAgain ? undefined : listed[server.era];
      const tools = known ?? (await t.transcript.routine(() => server.allPages("tools")));
      listed[server.era] = tools;
      await converse(t, new Notes(t, server, folder, tools));
    };
    return inEras(t, talk, () => servedFolder(t, secretsEndIn));
  };
}

/** The same in each era, for a feature's main check. */
export function withNotesInEachEra(todos: string[], converse: Converse) {
  return withNotes(todos, converse, { inEras: inEachEra });
}
