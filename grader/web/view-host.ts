// The host's side of MCP Apps, for one view of one tool call. The page only passes messages on,
// so what a view may do is decided here.

import { randomUUID } from "node:crypto";
import { envelopeFinding } from "../engine/wire/envelope.ts";
import {
  fieldsOf,
  isId,
  isObject,
  itemsOf,
  type Json,
  type JsonObject,
  show,
  textOf,
} from "../engine/wire/json.ts";
import type { Outcome, Request } from "../workbench/call/session.ts";
import type { Moment } from "../workbench/tap/recording.ts";
import { type Policy, policyOf } from "./view-policy.ts";

const VIEW_TYPE = "text/html;profile=mcp-app";
const PROTOCOL_VERSION = "2026-01-26";
const MAX_MOMENTS = 2000;

/** What a client that shows views declares in `capabilities.extensions`. */
export const VIEW_EXTENSION = { "io.modelcontextprotocol/ui": { mimeTypes: [VIEW_TYPE] } };

export function isVisibleTo(caller: "model" | "app", tool: Json): boolean {
  const visibility = tool?._meta?.ui?.visibility;
  return visibility === undefined || itemsOf(visibility).some((it) => it === caller);
}

/** The server whose view it is. */
export interface ViewServer {
  tools(): Promise<JsonObject[]>;
  send(request: Request): Promise<Outcome>;
}

export interface ToolCall {
  tool: JsonObject;
  arguments: unknown;
  result: JsonObject;
}

type Answer = { result: object } | { error: object };

const refusal = (code: number, message: string): Answer => ({ error: { code, message } });

/** The view of a call, or why it cannot be shown. Undefined if the tool names none. */
export async function openView(
  server: ViewServer,
  call: ToolCall,
): Promise<ViewHost | string | undefined> {
  const uri = call.tool._meta?.ui?.resourceUri ?? call.tool._meta?.["ui/resourceUri"];
  if (uri === undefined) return undefined;
  if (!textOf(uri).startsWith("ui://")) return `Its URI, ${show(uri)}, must start with ui://.`;
  const { result, error, problem } = await server.send({
    method: "resources/read",
    params: { uri },
  });
  if (!result) return `Reading ${uri} failed: ${problem ?? textOf(error?.message)}`;
  const item = itemsOf(result.contents).find((it) => it?.uri === uri);
  if (!item) return `The contents of ${uri} have no item with that URI.`;
  if (item.mimeType !== VIEW_TYPE) {
    return `The mimeType in its contents must be ${VIEW_TYPE}, but is ${show(item.mimeType)}.`;
  }
  const html = textOf(item.text) || String(Buffer.from(textOf(item.blob), "base64"));
  if (!html) return `The contents of ${uri} are empty.`;
  return new ViewHost(server, call, html, policyOf(item._meta?.ui?.csp));
}

/** Each method gives the messages that the page must post to the view. */
export class ViewHost {
  readonly id = randomUUID();
  readonly html: string;
  readonly policy: Policy;
  /** The page is the client in these, and the view the server. */
  readonly moments: Moment[] = [];
  /** What the view threw, what its policy blocked, and what it sent that no host would take. */
  readonly problems = new Set<string>();
  /** The params of the latest `ui/update-model-context`. */
  modelContext?: JsonObject;
  private readonly server: ViewServer;
  private readonly call: ToolCall;
  private readonly start = performance.now();
  private phase: "new" | "answered" | "initialized" = "new";

  constructor(server: ViewServer, call: ToolCall, html: string, policy: Policy) {
    this.server = server;
    this.call = call;
    this.html = html;
    this.policy = policy;
  }

  async receive(message: Json, theme: string): Promise<object[]> {
    const text = JSON.stringify(message ?? null);
    this.record("server", text);
    const malformed = isObject(message)
      ? envelopeFinding(text, message)?.message
      : "It must be an object.";
    const { id, method, params } = fieldsOf(message);
    if (malformed) {
      this.report(`A message of the view is ignored. ${malformed}`);
    } else if (isId(id) && typeof method === "string") {
      return this.post({ id, ...(await this.answer(method, fieldsOf(params), theme)) });
    } else if (method === "ui/notifications/initialized" && this.phase === "answered") {
      this.phase = "initialized";
      return this.post(
        { method: "ui/notifications/tool-input", params: { arguments: this.call.arguments } },
        { method: "ui/notifications/tool-result", params: this.call.result },
      );
    } else if (method === "ui/notifications/initialized" && this.phase === "new") {
      this.report(`The view sent ${method} before ui/initialize had succeeded.`);
    }
    return [];
  }

  changeTheme(theme: string): object[] {
    if (this.phase !== "initialized") return [];
    return this.post({ method: "ui/notifications/host-context-changed", params: { theme } });
  }

  tearDown(): object[] {
    if (this.phase !== "initialized") return [];
    return this.post({ id: "teardown", method: "ui/resource-teardown", params: {} });
  }

  report(problem: string): void {
    if (this.problems.size < 20) this.problems.add(problem);
  }

  private async answer(method: string, params: JsonObject, theme: string): Promise<Answer> {
    switch (method) {
      case "ui/initialize":
        return this.initialize(params, theme);
      case "tools/call":
        return this.callTool(params);
      case "resources/read":
        return this.forward({ method, params: { uri: params.uri } });
      case "ui/update-model-context":
        this.modelContext = params;
        return { result: {} };
      case "ui/request-display-mode":
        return { result: { mode: "inline" } };
      case "ping":
        return { result: {} };
      default:
        return refusal(-32601, `This host does not offer ${method}.`);
    }
  }

  private initialize(params: JsonObject, theme: string): Answer {
    const { protocolVersion, appInfo, appCapabilities } = params;
    const texts = [protocolVersion, appInfo?.name, appInfo?.version];
    if (texts.some((it) => typeof it !== "string") || !isObject(appCapabilities)) {
      const needs = "protocolVersion, appInfo with a name and a version, and appCapabilities";
      return refusal(-32602, `ui/initialize needs ${needs}.`);
    }
    this.phase = "answered";
    const result = {
      protocolVersion: PROTOCOL_VERSION,
      hostInfo: { name: "mcplab", version: "1.0.0" },
      hostCapabilities: {
        serverTools: {},
        serverResources: {},
        logging: {},
        updateModelContext: { text: {}, structuredContent: {} },
      },
      hostContext: {
        theme,
        platform: "web",
        displayMode: "inline",
        availableDisplayModes: ["inline"],
        toolInfo: { tool: this.call.tool },
      },
    };
    return { result };
  }

  private async callTool({ name, arguments: args }: JsonObject): Promise<Answer> {
    const tool = (await this.server.tools()).find((it) => it.name === name);
    if (!tool) return refusal(-32602, `The server lists no tool ${show(name)}.`);
    if (!isVisibleTo("app", tool)) {
      return refusal(-32602, `The visibility of ${name} lacks "app", so no view may call it.`);
    }
    return this.forward({ method: "tools/call", params: { name, arguments: args } });
  }

  private async forward(request: Request): Promise<Answer> {
    const { result, error, problem = "" } = await this.server.send(request);
    if (result) return { result };
    return error ? { error } : refusal(-32603, problem);
  }

  private post(...bodies: object[]): object[] {
    const messages = bodies.map((body) => ({ jsonrpc: "2.0", ...body }));
    for (const message of messages) this.record("client", JSON.stringify(message));
    return messages;
  }

  private record(from: Moment["from"], text: string): void {
    const ms = Math.round(performance.now() - this.start);
    if (this.moments.length < MAX_MOMENTS) this.moments.push({ ms, from, text, findings: [] });
  }
}
