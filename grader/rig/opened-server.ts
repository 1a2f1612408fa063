// The requests and assertions that checks of any whole server repeat, in either era.

import { anyObject, anyText, including, listOf, matches } from "../engine/converse/match.ts";
import type { Tester } from "../engine/converse/tester.ts";
import type { Wire } from "../engine/converse/wire.ts";
import { type Era, type Json, type JsonObject, META } from "../engine/wire/json.ts";
import { LISTS, type ListName } from "./lists.ts";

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

  async firstPage(list: ListName): Promise<JsonObject[]> {
    return this.itemsIn(await this.wire.result(LISTS[list].method), list);
  }

  async allPages(list: ListName): Promise<JsonObject[]> {
    let items: JsonObject[] = [];
    let cursor: Json;
    do {
      const params = cursor === undefined ? undefined : { cursor };
      const page = await this.wire.result(LISTS[list].method, params);
      items = items.concat(this.itemsIn(page, list));
      cursor = page.nextCursor ?? undefined;
    } while (cursor !== undefined);
    return items;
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
    this.t.assert(
      !result.isError,
      `${name} should succeed here, but it gave a tool error.`,
      result,
    );
    return result;
  }

  /** A call that must give a tool error with a reason. `why` is like "There is no such document". */
  async mustGiveToolError(name: string, args: object, why: string): Promise<void> {
    const response = await this.wire.request("tools/call", { name, arguments: args });
    const { result, error } = response;
    const got = error ? "a JSON-RPC error, which the model may never see" : "a success";
    const wrongKind = `${why}, so this should be a result with isError: true. It is ${got}.`;
    this.t.assert(result?.isError === true, wrongKind, response);
    const saysWhy = matches(result, { content: contentWithText });
    this.t.assert(saysWhy, "A tool error needs a text block that tells the model why.", result);
  }

  /** A call that must fail, with either kind of error. `message` is for a call that succeeds. */
  async mustRefuse(name: string, args: object, message: string): Promise<void> {
    const response = await this.wire.request("tools/call", { name, arguments: args });
    this.t.assert(response.error || response.result?.isError === true, message, response);
  }

  private itemsIn(page: JsonObject, list: ListName): JsonObject[] {
    const what = `The result of ${LISTS[list].method}`;
    return this.t.match(page, { [list]: listOf(anyObject) }, what)[list] ?? [];
  }
}

export async function openServer(t: Tester, wire: Wire, era: Era): Promise<OpenedServer> {
  return new OpenedServer(t, { wire, era, greeting: await wire.open(era) });
}
