import { envelopeFinding } from "./envelope.ts";
import {
  type Era,
  eraOf,
  fieldsOf,
  isId,
  isMetaKey,
  isObject,
  itemsOf,
  type Json,
  type JsonObject,
  META,
  parseJson,
  show,
  textOf,
} from "./json.ts";
import { type Finding, finding } from "./rules.ts";
import { cacheProblem, isComplete, paramsProblem, resultProblem } from "./shapes/methods.ts";
import { Subscriptions } from "./subscriptions.ts";

export type Role = "server" | "client";

const CLIENT_FEATURES = /^(sampling|elicitation|roots)\//;
const LIST_CHANGED = /^notifications\/(tools|resources|prompts)\/list_changed$/;
const MODERN_ONLY = ["server/discover", "subscriptions/listen"];
export const TOOL_NAME = /^[\w.-]{1,128}$/;

/**
 * Applies the wire rules to one side of one connection. Show it every text in order: those that
 * the judged side `heard`, and those that it `said`.
 */
export class Judge {
  private readonly role: Role;
  /** Requests that the judged side has heard and not answered. */
  private readonly owed = new Map<unknown, JsonObject>();
  /** Ids that it has used, each with whether the answer is still out. */
  private readonly asked = new Map<unknown, boolean>();
  private readonly progress = new Map<unknown, number>();
  private readonly structuredTools = new Set<string>();
  private readonly subscriptions = new Subscriptions();
  /** Malformed texts that it has heard, each of which it may refuse without an id. */
  private unreadable = 0;
  private heardNotification = false;
  private heardModernRequest = false;
  private lastAskedIn: Era = "legacy";
  /** What both sides declared, once a handshake has succeeded. */
  private handshake?: { client: Json; server: Json };

  constructor(role: Role) {
    this.role = role;
  }

  heard(text: string): void {
    const value = parseJson(text);
    const message = fieldsOf(value);
    if (envelopeFinding(text, value)) {
      this.unreadable++;
      for (const part of [message, ...itemsOf(value)])
        if (isId(part?.id)) this.owed.set(part.id, part);
    } else if (message.method === undefined) {
      if (this.asked.has(message.id)) this.asked.set(message.id, false);
    } else if (message.id === undefined) {
      this.heardNotification = true;
    } else {
      this.owed.set(message.id, message);
      this.heardModernRequest ||= eraOf(message) === "modern";
    }
  }

  said(text: string): Finding[] {
    const value = parseJson(text);
    const malformed = envelopeFinding(text, value);
    if (malformed) return [malformed];
    const message = fieldsOf(value);
    return [...this.wellFormed(message), ...metaKeyFindings(message.params ?? message.result)];
  }

  private wellFormed(message: JsonObject): Finding[] {
    const { id, method } = message;
    if (typeof method !== "string") return [...this.response(message)];

    const params = fieldsOf(message.params);
    if (id !== undefined) this.lastAskedIn = eraOf(message);
    // A notification does not name its era.
    const era = id === undefined && this.isStateless ? "modern" : this.lastAskedIn;
    const problem = paramsProblem(method, era, message.params);
    if (problem) return [finding("params-shape", `In ${method}, ${problem}.`)];
    return [
      ...(id === undefined ? this.notification(method, params) : this.request(method, message)),
    ];
  }

  private get isStateless(): boolean {
    return this.heardModernRequest && !this.handshake;
  }

  private *request(method: string, request: JsonObject): Generator<Finding> {
    const { id, params } = request;
    // A handshake starts a session, and ids count per session.
    if (method === "initialize") this.asked.clear();
    if (eraOf(request) === "modern" ? this.asked.get(id) : this.asked.has(id)) {
      yield finding("id-reuse", `The id ${show(id)} has been used before.`);
    }
    this.asked.set(id, true);

    if (this.role === "client") {
      const meta = params?._meta ?? {};
      const isModern = [META.protocolVersion, META.clientCapabilities, META.clientInfo].some(
        (key) => meta[key] !== undefined,
      );
      const hasBoth =
        typeof meta[META.protocolVersion] === "string" && isObject(meta[META.clientCapabilities]);
      if ((isModern || MODERN_ONLY.includes(method)) && !hasBoth) {
        yield finding("request-meta", `The _meta of ${method} lacks its version or capabilities.`);
      }
    } else if (this.isStateless) {
      yield finding("server-request", `The server sent the request ${method}.`);
    } else {
      const feature = CLIENT_FEATURES.exec(method)?.[1];
      if (feature && this.handshake && !this.handshake.client?.[feature]) {
        yield finding("undeclared-capability", `The client did not declare ${feature}.`);
      }
    }
  }

  private *notification(method: string, params: JsonObject): Generator<Finding> {
    if (method === "notifications/progress") yield* this.progressReport(params);

    const feature = LIST_CHANGED.exec(method)?.[1];
    if (feature && this.handshake && !this.handshake.server?.[feature]?.listChanged) {
      yield finding("undeclared-capability", `${feature}.listChanged was not declared.`);
    }
    if (method === "notifications/message") yield* this.logMessage();
    if (this.isStateless) yield* this.subscriptions.judge(method, params, this.owed);
  }

  private *logMessage(): Generator<Finding> {
    if (this.handshake && !this.handshake.server?.logging) {
      yield finding(
        "undeclared-capability",
        "A log message was sent, but logging was not declared.",
      );
    }
    const wantsLogs = (request: JsonObject) => request.params?._meta?.[META.logLevel] !== undefined;
    if (this.isStateless && ![...this.owed.values()].some(wantsLogs)) {
      yield finding("log-unasked", "No running request has a logLevel in its _meta.");
    }
  }

  private *progressReport({ progressToken: token, progress }: JsonObject): Generator<Finding> {
    const request = [...this.owed.values()].find((it) => it.params?._meta?.progressToken === token);
    if (!request) {
      yield finding("progress-token", `No running request has the progress token ${show(token)}.`);
      return;
    }
    const before = this.progress.get(request.id);
    if (before !== undefined && Number(progress) <= before) {
      yield finding("progress-rises", `Progress went from ${before} to ${progress}.`);
    }
    this.progress.set(request.id, Number(progress));
  }

  private *response({ id, result, error }: JsonObject): Generator<Finding> {
    const request = this.owed.get(id);
    this.owed.delete(id);
    this.progress.delete(id);
    if (!request) {
      yield* this.strayResponse(id, error);
    } else if (result) {
      yield* this.result(request, result);
    } else if (eraOf(request) === "modern" && isRetired(Number(error?.code))) {
      yield finding("retired-code", `${error?.code} may not be sent in revision 2026-07-28.`);
    }
  }

  private *strayResponse(id: unknown, error: unknown): Generator<Finding> {
    const hasId = id !== undefined && id !== null;
    if (!hasId && error && this.unreadable > 0) {
      this.unreadable--;
    } else if (hasId) {
      yield finding("response-id", `No request with the id ${show(id)} is waiting for an answer.`);
    } else if (this.heardNotification && this.owed.size === 0) {
      yield finding("reply-to-notification", "This answers a message that has no id.");
    } else {
      yield finding("response-id", "This response lacks the id of its request.");
    }
  }

  private *result(request: JsonObject, result: JsonObject): Generator<Finding> {
    const [method, params] = [textOf(request.method), fieldsOf(request.params)];
    const era = method === "initialize" ? "legacy" : eraOf(request);
    if (era === "modern" && typeof result.resultType !== "string") {
      yield finding("result-type", `The result of ${method} has no resultType.`);
    }
    if (era === "modern" && result.resultType === "input_required") {
      const problem = inputRequiredProblem(method, params, result);
      if (problem) return yield finding("input-required", problem);
    }
    const problem = resultProblem(method, era, params, result);
    if (problem) {
      yield finding("result-shape", `In the answer to ${method}, ${problem}.`);
      return;
    }
    if (!isComplete(result) || (params.task && result.task)) return;
    const uncacheable = era === "modern" && cacheProblem(method, result);
    if (uncacheable) yield finding("cache-fields", `In the answer to ${method}, ${uncacheable}.`);

    if (method === "initialize") {
      this.handshake = { client: params.capabilities, server: result.capabilities };
    } else if (method === "tools/list") {
      for (const tool of itemsOf(result.tools)) {
        const name = textOf(tool?.name);
        if (tool?.outputSchema) this.structuredTools.add(name);
        else this.structuredTools.delete(name);
        if (!TOOL_NAME.test(name)) yield finding("tool-name", `Hosts may refuse ${show(name)}.`);
      }
    } else if (method === "tools/call" && this.structuredTools.has(textOf(params.name))) {
      if (!result.isError && result.structuredContent === undefined) {
        yield finding("structured-output", `${params.name} returned no structuredContent.`);
      }
    }
  }
}

function metaKeyFindings(holder: Json): Finding[] {
  const keys = isObject(holder?._meta) ? Object.keys(holder._meta) : [];
  const bad = keys.find((key) => !isMetaKey(key));
  return bad === undefined ? [] : [finding("meta-key", `${show(bad)} is no valid key of _meta.`)];
}

function inputRequiredProblem(
  method: string,
  params: JsonObject,
  result: JsonObject,
): string | undefined {
  if (!["tools/call", "prompts/get", "resources/read"].includes(method)) {
    return `${method} may not be answered with input_required.`;
  }
  if (result.inputRequests === undefined && result.requestState === undefined) {
    return "This input_required has neither inputRequests nor requestState.";
  }
  const declared = params._meta?.[META.clientCapabilities];
  const undeclared = Object.values(result.inputRequests ?? {}).find((asked) => {
    const feature = CLIENT_FEATURES.exec(textOf(asked?.method))?.[1];
    return !feature || !declared?.[feature];
  });
  if (!undeclared) return undefined;
  return `The request declared no capability for ${show(undeclared.method)}.`;
}

/** Two codes of the handshake era, and the range that the specification keeps for itself. */
function isRetired(code: number): boolean {
  return code === -32002 || (code <= -32023 && code >= -32099);
}
