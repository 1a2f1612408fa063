// The params and the result of every method, as the specification's schemas have them.

import * as v from "valibot";
import { type Era, type JsonObject, META } from "../json.ts";
import {
  anyObject,
  both,
  by,
  flag,
  id,
  integer,
  number,
  object,
  oneOf,
  record,
  type Shape,
  shapeProblem,
  text,
  texts,
} from "./basic.ts";
import {
  clientFeatureParams,
  clientFeatureResults,
  inputRequired,
  inputResponse,
} from "./client-features.ts";
import {
  clientCapabilities,
  content,
  implementation,
  logLevel,
  prompt,
  resource,
  resourceContents,
  resourceTemplate,
  role,
  serverCapabilities,
  tool,
  toolOutcome,
} from "./items.ts";

type Table = Record<string, Shape>;

const MAY_BE_A_TASK = ["tools/call", "sampling/createMessage", "elicitation/create"];
const CACHEABLE = /^(server\/discover|resources\/read|(tools|prompts|resources.*)\/list)$/;

const paged = object({}, { cursor: text });
const aboutUri = object({ uri: text });
const aboutTask = object({ taskId: text });
const asTask = object({}, { task: object({}, { ttl: integer }) });
const page = (key: string, item: Shape) => object({ [key]: v.array(item) }, { nextCursor: text });
const withMeta = (fields: Table) => object({}, { _meta: object({}, fields) });
const filter = object({
  notifications: object(
    {},
    {
      toolsListChanged: flag,
      promptsListChanged: flag,
      resourcesListChanged: flag,
      resourceSubscriptions: texts,
    },
  ),
});
const task = object(
  {
    taskId: text,
    status: oneOf("working input_required completed failed cancelled"),
    createdAt: text,
    lastUpdatedAt: text,
    ttl: v.nullable(integer),
  },
  { statusMessage: text, pollInterval: integer },
);
const createdTask = object({ task });
const cacheFields = object({
  ttlMs: v.pipe(integer, v.minValue(0)),
  cacheScope: oneOf("public private"),
});

function paramsOf(era: Era): Table {
  const retry: Table =
    era === "modern" ? { inputResponses: record(inputResponse()), requestState: text } : {};
  const ref = by("type", {
    "ref/prompt": object({ name: text }, { title: text }),
    "ref/resource": aboutUri,
  });
  return {
    initialize: object({
      protocolVersion: text,
      capabilities: clientCapabilities("legacy"),
      clientInfo: implementation,
    }),
    "server/discover": anyObject,
    ping: anyObject,
    "tools/list": paged,
    "resources/list": paged,
    "resources/templates/list": paged,
    "prompts/list": paged,
    "tools/call": object({ name: text }, { arguments: anyObject, ...retry }),
    "prompts/get": object({ name: text }, { arguments: record(text), ...retry }),
    "resources/read": object({ uri: text }, retry),
    "resources/subscribe": aboutUri,
    "resources/unsubscribe": aboutUri,
    "completion/complete": object(
      { ref, argument: object({ name: text, value: text }) },
      { context: object({}, { arguments: record(text) }) },
    ),
    "logging/setLevel": object({ level: logLevel }),
    "subscriptions/listen": filter,
    ...clientFeatureParams(era),
    "notifications/initialized": anyObject,
    "notifications/tools/list_changed": anyObject,
    "notifications/prompts/list_changed": anyObject,
    "notifications/resources/list_changed": anyObject,
    "notifications/roots/list_changed": anyObject,
    "notifications/resources/updated": aboutUri,
    "notifications/subscriptions/acknowledged": filter,
    "notifications/elicitation/complete": object({ elicitationId: text }),
    "notifications/cancelled": object(
      { requestId: era === "modern" ? id : v.optional(id) },
      { reason: text },
    ),
    "notifications/progress": object(
      { progressToken: id, progress: number },
      { total: number, message: text },
    ),
    "notifications/message": object({ level: logLevel, data: v.unknown() }, { logger: text }),
    // The Tasks extension of the modern era gives these methods other shapes.
    ...(era === "legacy" && {
      "tasks/get": aboutTask,
      "tasks/result": aboutTask,
      "tasks/cancel": aboutTask,
      "tasks/list": paged,
      "notifications/tasks/status": task,
    }),
  };
}

function resultsOf(era: Era): Table {
  const capabilities = serverCapabilities(era);
  const values = v.pipe(texts, v.maxLength(100));
  return {
    initialize: object(
      { protocolVersion: text, capabilities, serverInfo: implementation },
      { instructions: text },
    ),
    "server/discover": object({ supportedVersions: texts, capabilities }, { instructions: text }),
    "tools/list": page("tools", tool(era)),
    "tools/call": object({ content: v.array(content) }, toolOutcome(era)),
    "resources/list": page("resources", resource),
    "resources/templates/list": page("resourceTemplates", resourceTemplate),
    "resources/read": object({ contents: v.array(resourceContents) }),
    "prompts/list": page("prompts", prompt),
    "prompts/get": object({ messages: v.array(object({ role, content })) }, { description: text }),
    "completion/complete": object({
      completion: object({ values }, { total: integer, hasMore: flag }),
    }),
    "subscriptions/listen": object({ _meta: object({ [META.subscriptionId]: id }) }),
    ...clientFeatureResults(era),
    ...(era === "legacy" && {
      "tasks/get": task,
      "tasks/cancel": task,
      "tasks/list": page("tasks", task),
    }),
  };
}

function shapesOf(era: Era) {
  const ifModern = (fields: Table) => (era === "modern" ? fields : {});
  return {
    params: new Map(Object.entries(paramsOf(era))),
    results: new Map(Object.entries(resultsOf(era))),
    // The rule "request-meta" says which of these are required.
    requestMeta: withMeta({
      progressToken: id,
      ...ifModern({
        [META.clientCapabilities]: clientCapabilities(era),
        [META.clientInfo]: implementation,
        [META.logLevel]: logLevel,
      }),
    }),
    notificationMeta: withMeta(ifModern({ [META.subscriptionId]: id })),
    resultMeta: withMeta(ifModern({ [META.serverInfo]: implementation })),
    inputRequired: era === "modern" ? inputRequired() : undefined,
  };
}

const built: Partial<Record<Era, ReturnType<typeof shapesOf>>> = {};

/** Built on first use, since most commands need one era or none. */
function shapes(era: Era) {
  built[era] ??= shapesOf(era);
  return built[era];
}

function mayBeATask(method: string, era: Era): boolean {
  return era === "legacy" && MAY_BE_A_TASK.includes(method);
}

export function paramsProblem(method: string, era: Era, params: unknown): string | undefined {
  const { params: table, requestMeta, notificationMeta } = shapes(era);
  const own = table.get(method);
  if (!own) return undefined;
  // A cancellation must have params, even where none of their fields is required.
  const given = method === "notifications/cancelled" ? params : (params ?? {});
  const shape = both(own, method.startsWith("notifications/") ? notificationMeta : requestMeta);
  return shapeProblem(mayBeATask(method, era) ? both(shape, asTask) : shape, "params", given);
}

export function resultProblem(
  method: string,
  era: Era,
  params: JsonObject,
  result: JsonObject,
): string | undefined {
  const { results, resultMeta, inputRequired } = shapes(era);
  let own = results.get(method);
  if (!isComplete(result)) {
    // Any other type belongs to an extension. Labs pass these through a handshake-era server too,
    // to check that it can serve a later lab. doctor reports that by itself.
    own = result.resultType === "input_required" ? inputRequired : undefined;
  } else if (mayBeATask(method, era) && params.task && result.task !== undefined) {
    own = createdTask;
  }
  return shapeProblem(own, "result", result) ?? shapeProblem(resultMeta, "result", result);
}

/** Clients take a result that has no type for complete. */
export function isComplete({ resultType }: JsonObject): boolean {
  return typeof resultType !== "string" || resultType === "complete";
}

export function cacheProblem(method: string, result: unknown): string | undefined {
  return CACHEABLE.test(method) ? shapeProblem(cacheFields, "result", result) : undefined;
}
