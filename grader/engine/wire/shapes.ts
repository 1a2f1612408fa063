// The fields that the specification's schema requires of each method. Extra fields are free.

import * as v from "valibot";
import { type Era, isId, isObject, show } from "./json.ts";

type Shape = v.GenericSchema;

const text = v.string();
const object = v.custom(isObject, "an object");
const id = v.custom(isId, "a string or an integer");
const optionalText = v.optional(text);
const base64 = v.pipe(
  text,
  v.check((data) => data.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(data), "base64"),
);
const role = v.picklist(["user", "assistant"]);
const implementation = v.object({ name: text, version: text });
const logLevel = v.picklist("debug info notice warning error critical alert emergency".split(" "));

const flag = v.optional(v.boolean());
const listChanged = v.optional(v.object({ listChanged: flag }));
const serverCapabilities = v.pipe(
  v.unknown(),
  v.check(isObject, "an object"),
  v.object({
    tools: listChanged,
    prompts: listChanged,
    resources: v.optional(v.object({ listChanged: flag, subscribe: flag })),
    logging: v.optional(object),
    completions: v.optional(object),
  }),
);
const annotations = v.optional(
  v.object({
    audience: v.optional(v.array(role)),
    priority: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(1))),
    lastModified: optionalText,
  }),
);

const resourceContents = v.pipe(
  v.object({ uri: text, mimeType: optionalText, text: optionalText, blob: v.optional(base64) }),
  v.check((it) => it.text !== undefined || it.blob !== undefined, "an item with text or blob"),
);

const content = v.variant("type", [
  v.object({ type: v.literal("text"), text }),
  v.object({ type: v.picklist(["image", "audio"]), data: base64, mimeType: text }),
  v.object({ type: v.literal("resource_link"), uri: text, name: text }),
  v.object({ type: v.literal("resource"), resource: resourceContents }),
]);

const named = { name: text, title: optionalText, description: optionalText };

const icons = v.optional(v.array(v.object({ src: text })));

function page(key: string, item: v.ObjectEntries): Shape {
  const items = v.array(v.object({ ...named, icons, ...item }));
  return v.object({ [key]: items, nextCursor: optionalText });
}

const objectSchema = v.object({ type: v.literal("object") });

function toolPage(outputSchema: Shape): Shape {
  const hints = { readOnlyHint: flag, destructiveHint: flag, idempotentHint: flag };
  return page("tools", {
    inputSchema: objectSchema,
    outputSchema: v.optional(outputSchema),
    annotations: v.optional(v.object({ title: optionalText, ...hints, openWorldHint: flag })),
  });
}

function toolResult(structuredContent: Shape): Shape {
  return v.object({
    content: v.array(content),
    isError: v.optional(v.boolean()),
    structuredContent: v.optional(structuredContent),
  });
}

const RESULTS: Record<string, Shape> = {
  initialize: v.object({
    protocolVersion: text,
    capabilities: serverCapabilities,
    serverInfo: implementation,
    instructions: optionalText,
  }),
  "server/discover": v.object({
    supportedVersions: v.array(text),
    capabilities: serverCapabilities,
  }),
  "tools/list": toolPage(objectSchema),
  "tools/call": toolResult(object),
  "resources/list": page("resources", {
    uri: text,
    mimeType: optionalText,
    size: v.optional(v.number()),
    annotations,
  }),
  "resources/templates/list": page("resourceTemplates", {
    uriTemplate: text,
    mimeType: optionalText,
    annotations,
  }),
  "resources/read": v.object({ contents: v.array(resourceContents) }),
  "prompts/list": page("prompts", {
    arguments: v.optional(v.array(v.object({ ...named, required: v.optional(v.boolean()) }))),
  }),
  "prompts/get": v.object({ messages: v.array(v.object({ role, content })) }),
  "completion/complete": v.object({
    completion: v.object({ values: v.pipe(v.array(text), v.maxLength(100)) }),
  }),
  "elicitation/create": v.object({
    action: v.picklist(["accept", "decline", "cancel"]),
    content: v.optional(object),
  }),
  "sampling/createMessage": v.object({
    role,
    content: v.union([object, v.array(object)]),
    model: text,
  }),
  "roots/list": v.object({
    roots: v.array(v.object({ uri: v.pipe(text, v.startsWith("file://")) })),
  }),
};

const MODERN_RESULTS: Record<string, Shape> = {
  ...RESULTS,
  "tools/list": toolPage(object),
  "tools/call": toolResult(v.unknown()),
};

const paged = v.object({ cursor: optionalText });
const aboutUri = v.object({ uri: text });

const PARAMS: Record<string, Shape> = {
  initialize: v.object({ protocolVersion: text, capabilities: object, clientInfo: implementation }),
  "tools/list": paged,
  "resources/list": paged,
  "resources/templates/list": paged,
  "prompts/list": paged,
  "tools/call": v.object({ name: text, arguments: v.optional(object) }),
  "prompts/get": v.object({ name: text, arguments: v.optional(v.record(text, text)) }),
  "resources/read": aboutUri,
  "resources/subscribe": aboutUri,
  "resources/unsubscribe": aboutUri,
  "completion/complete": v.object({ ref: object, argument: v.object({ name: text, value: text }) }),
  "logging/setLevel": v.object({ level: logLevel }),
  "subscriptions/listen": v.object({ notifications: object }),
  "elicitation/create": v.object({ message: text }),
  "sampling/createMessage": v.object({ messages: v.array(object), maxTokens: v.number() }),
  "notifications/resources/updated": aboutUri,
  "notifications/cancelled": v.object({ requestId: v.optional(id), reason: optionalText }),
  "notifications/progress": v.object({
    progressToken: id,
    progress: v.number(),
    total: v.optional(v.number()),
    message: optionalText,
  }),
  "notifications/message": v.object({ level: logLevel, data: v.unknown() }),
};

const CACHE_FIELDS = v.object({
  ttlMs: v.pipe(v.number(), v.integer("an integer"), v.minValue(0)),
  cacheScope: v.picklist(["public", "private"]),
});

export function resultProblem(method: string, era: Era, result: unknown): string | undefined {
  return shapeProblem(
    lookUp(era === "modern" ? MODERN_RESULTS : RESULTS, method),
    "result",
    result,
  );
}

export function paramsProblem(method: string, params: unknown): string | undefined {
  return shapeProblem(lookUp(PARAMS, method), "params", params);
}

export function cacheProblem(method: string, result: unknown): string | undefined {
  const isCacheable = /^(server\/discover|resources\/read|(tools|prompts|resources.*)\/list)$/;
  return isCacheable.test(method) ? shapeProblem(CACHE_FIELDS, "result", result) : undefined;
}

function lookUp(shapes: Record<string, Shape>, method: string): Shape | undefined {
  return Object.hasOwn(shapes, method) ? shapes[method] : undefined;
}

export function shapeProblem(
  shape: Shape | undefined,
  name: string,
  value: unknown,
): string | undefined {
  const [issue] = (shape && v.safeParse(shape, value, { abortEarly: true }).issues) ?? [];
  if (!issue) return undefined;
  const path = [name, v.getDotPath(issue)].filter(Boolean).join(".");
  if (issue.input === undefined) return `${path} is missing`;
  // Our own checks put what they expect in the message.
  const expected = issue.message.startsWith("Invalid") ? issue.expected : issue.message;
  return `${path} should be ${expected}, but is ${show(issue.input, 60)}`;
}
