// The requests and assertions that checks of any whole server repeat, in either era.

import { Failure } from "../engine/converse/failure.ts";
import { anyObject, anyText, including, listOf, matches } from "../engine/converse/match.ts";
import type { Tester } from "../engine/converse/tester.ts";
import type { Wire } from "../engine/converse/wire.ts";
import { type Era, type Json, type JsonObject, META, show } from "../engine/wire/json.ts";
import { LISTS, type ListName } from "./lists.ts";

const MAX_PAGES = 500;
const FACTORY_ADVICE =
  "`serveStdio` answers so when your server factory returns nothing, throws, or returns a server " +
  "that it has returned before. Does the factory make a new server, and end with `return server`? " +
  "To see what it throws, pass `{ onerror: console.error }` as the second argument.";
const REUSE_ADVICE =
  "After server/discover the SDK asks your factory for a second server. Does it make a new one?";

/** The content of a result that has some text for the model, beside any other blocks. */
export const contentWithText = including({ type: "text", text: anyText });

/** The student's server, past the opening of one era. */
export class OpenedServer {
  readonly wire: Wire;
  readonly era: Era;
  /** The result of `initialize` or `server/discover`. */
  readonly greeting: JsonObject;
  protected readonly t: Tester;

  constructor(t: Tester, opening: Pick<OpenedServer, "wire" | "era" | "greeting">) {
    this.t = t;
    this.wire = opening.wire;
    this.era = opening.era;
    this.greeting = opening.greeting;
  }

  /** Its name and version, from where its era has them. */
  get info(): Json {
    const { serverInfo, _meta } = this.greeting;
    return this.era === "legacy" ? serverInfo : _meta?.[META.serverInfo];
  }

  callTool(name: string, args: object, _meta?: object): Promise<JsonObject> {
    return this.wire.result("tools/call", { name, arguments: args, _meta });
  }

  readResource(uri: string): Promise<JsonObject> {
    return this.wire.result("resources/read", { uri });
  }

  getPrompt(name: string, args: object): Promise<JsonObject> {
    return this.wire.result("prompts/get", { name, arguments: args });
  }

  complete(ref: object, name: string, value: string): Promise<JsonObject> {
    return this.wire.result("completion/complete", { ref, argument: { name, value } });
  }

  async allPages(list: ListName): Promise<JsonObject[]> {
    const { method } = LISTS[list];
    let items: JsonObject[] = [];
    let cursor: Json;
    for (let pages = 0; pages < MAX_PAGES; pages++) {
      const page = await this.wire.result(method, cursor === undefined ? undefined : { cursor });
      const what = `The result of ${method}`;
      items = items.concat(this.t.match(page, { [list]: listOf(anyObject) }, what)[list] ?? []);
      cursor = page.nextCursor ?? undefined;
      if (cursor === undefined) return items;
    }
    return this.t.fail(`${method} still has a nextCursor after ${MAX_PAGES} pages.`);
  }

  /** The item that has this name, URI or URI template, on whichever page it is. */
  async mustList(list: ListName, wanted: string): Promise<Json> {
    const { method, id } = LISTS[list];
    const items = await this.allPages(list);
    const ids = items.map((item) => item[id]);
    this.t.match(ids, including(wanted), `The list of each ${id} in ${method}`);
    return items.find((item) => item[id] === wanted);
  }

  mustDeclare(...names: string[]): void {
    const capabilities = Object.fromEntries(names.map((name) => [name, {}]));
    this.t.match(this.greeting, { capabilities }, "What the server says of itself");
  }

  /** A call whose result must not be a tool error. */
  async mustSucceed(name: string, args: object): Promise<JsonObject> {
    const result = await this.callTool(name, args);
    if (result.isError) {
      const why = show(result.content?.[0]?.text, 200);
      this.t.fail(`${name} should succeed here, but it gave a tool error: ${why}.`, result);
    }
    return result;
  }

  /** A call that must give a tool error with a reason. `why` is like "There is no such document". */
  async mustGiveToolError(name: string, args: object, why: string): Promise<Json> {
    const response = await this.wire.request("tools/call", { name, arguments: args });
    const { result, error } = response;
    const got = error ? "a JSON-RPC error, which the model may never see" : "a success";
    const wrongKind = `${why}, so this should be a result with isError: true. It is ${got}.`;
    this.t.assert(result?.isError === true, wrongKind, response);
    const saysWhy = matches(result, { content: contentWithText });
    this.t.assert(saysWhy, "A tool error needs a text block that tells the model why.", result);
    return result;
  }

  /** A call that must fail, with either kind of error. `message` is for a call that succeeds. */
  async mustRefuse(name: string, args: object, message: string): Promise<void> {
    const response = await this.wire.request("tools/call", { name, arguments: args });
    this.t.assert(response.error || response.result?.isError === true, message, response);
  }
}

/** The official SDK answers so, and hides the cause, when it gets no server from its factory. */
export function hasFactoryFailed(wire: Wire): boolean {
  return matches(wire.heard.at(-1), { error: { code: -32603, message: "Internal server error" } });
}

export async function openServer(
  t: Tester,
  wire: Wire,
  era: Era,
  capabilities?: object,
): Promise<OpenedServer> {
  const greeting = await wire.open(era, capabilities).catch((error) => {
    if (error instanceof Failure && hasFactoryFailed(wire)) error.message += ` ${FACTORY_ADVICE}`;
    throw error;
  });
  return new OpenedServer(t, { wire, era, greeting });
}

/** Opens as a client does that asks server/discover, and then chooses the handshake after all. */
export async function openAfterDiscover(t: Tester, wire: Wire): Promise<OpenedServer> {
  await openServer(t, wire, "modern");
  wire.meta = undefined;
  return openServer(t, wire, "legacy").catch((error) => {
    if (error instanceof Failure && !hasFactoryFailed(wire)) error.message += ` ${REUSE_ADVICE}`;
    throw error;
  });
}
