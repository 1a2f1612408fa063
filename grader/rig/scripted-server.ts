// A server of either era on the grader's side, for every lab whose student builds on the SDK client.

import type { Sent } from "../engine/converse/received.ts";
import type { Tester } from "../engine/converse/tester.ts";
import type { Wire } from "../engine/converse/wire.ts";
import {
  type Era,
  eraOf,
  fieldsOf,
  type Json,
  type JsonObject,
  META,
  textOf,
  VERSIONS,
} from "../engine/wire/json.ts";
import type { Connection } from "./harness/sdk-transport.ts";
import { LIST_NAMES, LISTS, type ListName } from "./lists.ts";
import type { ToolDefinition } from "./samples.ts";

export type Speaks = Era | "both";

export interface Script {
  speaks: Speaks;
  /** Its name in the transcript. */
  name?: string;
  /** A list that is absent gets -32601. A list may be replaced later, through `server.script`. */
  tools?: ToolDefinition[];
  prompts?: object[];
  resources?: object[];
  resourceTemplates?: object[];
  /** By default it declares the lists that it has, and completions if it has a handler for them. */
  capabilities?: Record<string, object | undefined>;
  pageSize?: number;
  /** How long a modern client may cache a list. */
  ttlMs?: number;
  /** Handlers by method, which replace the built-in ones. Each gives a result or a Refusal. */
  on?: Record<string, (params: JsonObject) => unknown>;
}

export class Refusal {
  readonly code: number;
  readonly message: string;
  readonly data?: unknown;

  constructor(code: number, message: string, data?: unknown) {
    this.code = code;
    this.message = message;
    this.data = data;
  }
}

/** For a handler that never answers. */
export const silence = (): Promise<never> => new Promise(() => {});

/** The same for every server: a host must not tell servers apart by what they call themselves. */
const SERVER_INFO = { name: "scripted", version: "1.0.0" };

export class ScriptedServer {
  readonly script: Script;
  readonly wire: Wire;
  /** Hand this to the harness, which makes a transport of it with `transportOver`. */
  readonly connection: Sent<Connection>;
  /** Whether the client has closed its transport. */
  closed = false;
  /** Whether it agrees to a modern client's `subscriptions/listen`. */
  acceptsListeners = true;
  private readonly t: Tester;
  private readonly listeners: JsonObject[] = [];
  private readonly offsets = new Map<unknown, number>();
  private isInitialized = false;
  private disconnect = (): unknown => undefined;

  constructor(t: Tester, script: Script) {
    this.t = t;
    this.script = script;
    this.wire = t.wire("client", { name: script.name });
    this.wire.onMessage = (message) => {
      if (message.method && message.id !== undefined) this.serve(message).catch(t.abort);
    };
    this.connection = {
      open: (deliver, disconnect) => {
        this.wire.connect(deliver);
        this.disconnect = disconnect;
      },
      send: this.wire.receive,
      close: () => {
        if (!this.closed) t.note(`The client closes its connection to ${this.name}.`);
        this.closed = true;
      },
    };
  }

  get name(): string {
    return this.script.name ?? "the server";
  }

  /** The params of each such request so far. */
  asked(method: string): JsonObject[] {
    return this.wire.all({ method }).map(({ params }) => fieldsOf(params));
  }

  /** Sends list_changed as its era does: unasked after a handshake, else to those who listen. */
  announce(list: "tools" | "prompts" | "resources" = "tools"): void {
    const method = `notifications/${list}/list_changed`;
    if (this.isInitialized) this.wire.notify(method);
    for (const { id, params } of this.listeners) {
      const isCancelled = this.asked("notifications/cancelled").some((it) => it.requestId === id);
      if (isCancelled || !params?.notifications?.[`${list}ListChanged`]) continue;
      this.wire.notify(method, { _meta: { [META.subscriptionId]: id } });
    }
  }

  async crash(): Promise<void> {
    this.t.note(`The process of ${this.name} dies.`);
    await this.disconnect();
  }

  private get capabilities(): Record<string, object | undefined> {
    const { capabilities, tools, prompts, resources, resourceTemplates, on } = this.script;
    return (
      capabilities ?? {
        tools: tools && { listChanged: true },
        prompts: prompts && {},
        resources: (resources ?? resourceTemplates) && {},
        completions: on?.["completion/complete"] && {},
      }
    );
  }

  private async serve(request: JsonObject): Promise<void> {
    const { on = {} } = this.script;
    const method = textOf(request.method);
    const handler = Object.hasOwn(on, method) && on[method];
    const answer = await (this.wrongEra(request) ??
      (handler ? handler(fieldsOf(request.params)) : this.builtIn(request)));
    if (answer instanceof Refusal) {
      this.wire.refuse(request, answer.code, answer.message, answer.data);
    } else if (answer) {
      const modernFields = eraOf(request) === "modern" && this.modernFields(method);
      this.wire.reply(request, { ...modernFields, ...answer });
    }
  }

  private wrongEra(request: JsonObject): Refusal | undefined {
    const { speaks } = this.script;
    if (request.method === "initialize") {
      const data = { supported: [VERSIONS.modern], requested: request.params?.protocolVersion };
      return speaks === "modern" ? new Refusal(-32022, "Unsupported version", data) : undefined;
    }
    if (this.isInitialized || (speaks !== "legacy" && eraOf(request) === "modern"))
      return undefined;
    if (speaks !== "legacy") return new Refusal(-32602, "The request lacks its _meta");
    return request.method === "server/discover"
      ? noSuchMethod()
      : new Refusal(-32600, "Send initialize first");
  }

  private builtIn(request: JsonObject): object | undefined {
    const { method, params } = request;
    const { capabilities } = this;
    if (method === "initialize") {
      this.isInitialized = true;
      return { protocolVersion: VERSIONS.legacy, capabilities, serverInfo: SERVER_INFO };
    }
    if (this.isInitialized) {
      if (method === "ping") return {};
    } else if (method === "server/discover") {
      const _meta = { [META.serverInfo]: SERVER_INFO };
      return { supportedVersions: [VERSIONS.modern], capabilities, _meta };
    } else if (method === "subscriptions/listen") {
      this.acknowledge(request);
      return undefined;
    }
    const list = listOfMethod(method);
    const isDeclared = list?.startsWith("resource") && capabilities.resources;
    const items = list && (this.script[list] ?? (isDeclared && []));
    return items ? this.page(list, items, params?.cursor) : noSuchMethod();
  }

  private acknowledge(listen: JsonObject): void {
    if (this.acceptsListeners) this.listeners.push(listen);
    this.wire.notify("notifications/subscriptions/acknowledged", {
      notifications: this.acceptsListeners ? listen.params?.notifications : {},
      _meta: { [META.subscriptionId]: listen.id },
    });
  }

  private page(list: ListName, items: object[], cursor: Json): object {
    const start = cursor === undefined ? 0 : this.offsets.get(cursor);
    if (start === undefined) return new Refusal(-32602, "Invalid cursor");
    const end = start + (this.script.pageSize ?? items.length);
    if (end >= items.length) return { [list]: items.slice(start) };
    const nextCursor = this.t.random.name();
    this.offsets.set(nextCursor, end);
    return { [list]: items.slice(start, end), nextCursor };
  }

  private modernFields(method: string): object {
    const isList = listOfMethod(method) !== undefined;
    const isCacheable = isList || method === "server/discover" || method === "resources/read";
    const ttlMs = isList ? (this.script.ttlMs ?? 0) : 0;
    return { resultType: "complete", ...(isCacheable && { ttlMs, cacheScope: "private" }) };
  }
}

const noSuchMethod = () => new Refusal(-32601, "Method not found");

function listOfMethod(method: unknown): ListName | undefined {
  return LIST_NAMES.find((list) => LISTS[list].method === method);
}

/**
 * Runs a conversation in each era. The second server has both, so that a client that never
 * leaves the handshake era is charged for that once, and not in every check.
 */
export async function inBothEras(
  t: Tester,
  talk: (speaks: Speaks) => Promise<void>,
): Promise<void> {
  await t.transcript.routine(() => talk("legacy"));
  await talk("both");
}
