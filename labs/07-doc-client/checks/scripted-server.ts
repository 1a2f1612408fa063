// A server of either era on the grader's side, for every lab whose student builds on the SDK client.

import {
  type Era,
  type Json,
  META,
  type Tester,
  VERSIONS,
  type Wire,
} from "../../../grader/author.ts";
import { eraOf } from "../../../grader/engine/wire/json.ts";
import type { Line } from "./line.ts";

export type Speaks = Era | "both";

export interface Script {
  speaks: Speaks;
  /** Its name in the transcript. */
  name?: string;
  /** A list that is absent gets -32601. A list may be replaced later, through `server.script`. */
  tools?: Json[];
  prompts?: Json[];
  resources?: Json[];
  resourceTemplates?: Json[];
  /** By default it declares the lists that it has, and completions if it has a handler for them. */
  capabilities?: Json;
  pageSize?: number;
  /** How long a modern client may cache a list. */
  ttlMs?: number;
  /** Handlers by method, which replace the built-in ones. Each gives a result or a Refusal. */
  on?: Record<string, (params: Json) => unknown>;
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

const LISTS = {
  "tools/list": "tools",
  "prompts/list": "prompts",
  "resources/list": "resources",
  "resources/templates/list": "resourceTemplates",
} as const;

/** The same for every server: a host must not tell servers apart by what they call themselves. */
const SERVER_INFO = { name: "scripted", version: "1.0.0" };

export class ScriptedServer {
  readonly script: Script;
  readonly wire: Wire;
  /** Hand this to the harness, which makes a transport of it with `transportOver`. */
  readonly line: Line;
  /** Whether the client has closed its transport. */
  closed = false;
  /** Whether it agrees to a modern client's `subscriptions/listen`. */
  acceptsListeners = true;
  private readonly t: Tester;
  private readonly listeners: Json[] = [];
  private readonly offsets = new Map<string, number>();
  private shookHands = false;
  private hangUp = (): unknown => undefined;

  constructor(t: Tester, script: Script) {
    this.t = t;
    this.script = script;
    this.wire = t.wire("client", { name: script.name });
    this.wire.onMessage = (message) => {
      if (message.method && message.id !== undefined) this.serve(message).catch(t.abort);
    };
    this.line = {
      open: (deliver, hangUp) => {
        this.wire.connect(deliver);
        this.hangUp = hangUp;
      },
      send: this.wire.receive,
      close: () => {
        if (!this.closed) t.note(`The client closes its connection to ${this.label}.`);
        this.closed = true;
      },
    };
  }

  /** The params of each such request so far. */
  asked(method: string): Json[] {
    return this.wire.all({ method }).map(({ params }) => params ?? {});
  }

  /** Sends list_changed as its era does: unasked after a handshake, else to those who listen. */
  announce(list: "tools" | "prompts" | "resources" = "tools"): void {
    const method = `notifications/${list}/list_changed`;
    if (this.shookHands) this.wire.notify(method);
    for (const { id, params } of this.listeners) {
      const isCancelled = this.asked("notifications/cancelled").some((it) => it.requestId === id);
      if (isCancelled || !params.notifications?.[`${list}ListChanged`]) continue;
      this.wire.notify(method, { _meta: { [META.subscriptionId]: id } });
    }
  }

  async crash(): Promise<void> {
    this.t.note(`The process of ${this.label} dies.`);
    await this.hangUp();
  }

  private get label(): string {
    return this.script.name ?? "the server";
  }

  private get capabilities(): Json {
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

  private async serve(request: Json): Promise<void> {
    const { method, params = {} } = request;
    const handler = this.script.on?.[method];
    const answer = await (this.wrongEra(request) ??
      (handler ? handler(params) : this.builtIn(request)));
    if (answer instanceof Refusal) {
      this.wire.refuse(request, answer.code, answer.message, answer.data);
    } else if (answer) {
      const modernFields = eraOf(request) === "modern" && this.modernFields(method);
      this.wire.reply(request, { ...modernFields, ...answer });
    }
  }

  private wrongEra(request: Json): Refusal | undefined {
    const { speaks } = this.script;
    if (request.method === "initialize") {
      const data = { supported: [VERSIONS.modern], requested: request.params?.protocolVersion };
      return speaks === "modern" ? new Refusal(-32022, "Unsupported version", data) : undefined;
    }
    if (this.shookHands || (speaks !== "legacy" && eraOf(request) === "modern")) return undefined;
    if (speaks !== "legacy") return new Refusal(-32602, "The request lacks its _meta");
    return request.method === "server/discover"
      ? new Refusal(-32601, "Method not found")
      : new Refusal(-32600, "Send initialize first");
  }

  private builtIn(request: Json): object | undefined {
    const { method, params } = request;
    const { capabilities } = this;
    if (method === "initialize") {
      this.shookHands = true;
      return { protocolVersion: VERSIONS.legacy, capabilities, serverInfo: SERVER_INFO };
    }
    if (this.shookHands) {
      if (method === "ping") return {};
    } else if (method === "server/discover") {
      const _meta = { [META.serverInfo]: SERVER_INFO };
      return { supportedVersions: [VERSIONS.modern], capabilities, _meta };
    } else if (method === "subscriptions/listen") {
      this.acknowledge(request);
      return undefined;
    }
    const key = LISTS[method as keyof typeof LISTS];
    const items = this.script[key] ?? (/^resource/.test(key) && capabilities.resources && []);
    return items ? this.page(key, items, params?.cursor) : new Refusal(-32601, "Method not found");
  }

  private acknowledge(listen: Json): void {
    if (this.acceptsListeners) this.listeners.push(listen);
    this.wire.notify("notifications/subscriptions/acknowledged", {
      notifications: this.acceptsListeners ? listen.params.notifications : {},
      _meta: { [META.subscriptionId]: listen.id },
    });
  }

  private page(key: string, items: Json[], cursor?: string): object {
    const start = cursor === undefined ? 0 : this.offsets.get(cursor);
    if (start === undefined) return new Refusal(-32602, "Invalid cursor");
    const end = start + (this.script.pageSize ?? items.length);
    if (end >= items.length) return { [key]: items.slice(start) };
    const nextCursor = this.t.random.name();
    this.offsets.set(nextCursor, end);
    return { [key]: items.slice(start, end), nextCursor };
  }

  private modernFields(method: string): object {
    const isList = Object.hasOwn(LISTS, method);
    const isCacheable = isList || method === "server/discover" || method === "resources/read";
    const ttlMs = isList ? (this.script.ttlMs ?? 0) : 0;
    return { resultType: "complete", ...(isCacheable && { ttlMs, cacheScope: "private" }) };
  }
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

/** A tool with seeded words. Its description tells it apart, whatever a host renames it to. */
export function someTool(t: Tester, name = t.random.name()): Json {
  const properties = { [t.random.name()]: { type: "string" } };
  return { name, description: t.random.text(), inputSchema: { type: "object", properties } };
}

export function textResult(text: string): Json {
  return { content: [{ type: "text", text }] };
}
