// What messages carry: tools, resources, prompts, content, and what each side says of itself.

import * as v from "valibot";
import { type Era, fieldsOf } from "../json.ts";
import {
  anyObject,
  both,
  by,
  flag,
  fraction,
  integer,
  object,
  oneOf,
  record,
  type Shape,
  text,
  texts,
} from "./basic.ts";

const base64 = v.pipe(
  text,
  v.check((data) => data.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(data), "base64"),
);
export const role = oneOf("user assistant");
export const logLevel = oneOf("debug info notice warning error critical alert emergency");

const icon = object({ src: text }, { mimeType: text, sizes: texts, theme: oneOf("dark light") });
const described = { title: text, description: text, icons: v.array(icon) };
const listed = { ...described, _meta: anyObject };
const annotations = object({}, { audience: v.array(role), priority: fraction, lastModified: text });
const annotated = { annotations, _meta: anyObject };

export const implementation = object(
  { name: text, version: text },
  { ...described, websiteUrl: text },
);

export const resource = object(
  { uri: text, name: text },
  { ...listed, annotations, mimeType: text, size: integer },
);
export const resourceTemplate = object(
  { uriTemplate: text, name: text },
  { ...listed, annotations, mimeType: text },
);
const argument = object({ name: text }, { title: text, description: text, required: flag });
export const prompt = object({ name: text }, { ...listed, arguments: v.array(argument) });

const contentsWith = (body: v.ObjectEntries) =>
  object({ uri: text, ...body }, { mimeType: text, _meta: anyObject });
const [textContents, blobContents] = [contentsWith({ text }), contentsWith({ blob: base64 })];
const noContents = both(contentsWith({}), v.never("an item with text or blob"));
export const resourceContents = v.lazy((value) => {
  const { text, blob } = fieldsOf(value);
  if (typeof text !== "string" && blob !== undefined) return blobContents;
  return text === undefined ? noContents : textContents;
});

const media = object({ data: base64, mimeType: text }, annotated);
export const PLAIN_BLOCKS = { text: object({ text }, annotated), image: media, audio: media };
export const content = by("type", {
  ...PLAIN_BLOCKS,
  resource_link: resource,
  resource: object({ resource: resourceContents }, annotated),
});

/** The optional fields of a tool's result. In the modern era structuredContent may be anything. */
export function toolOutcome(era: Era): Record<string, Shape> {
  return { isError: flag, ...(era === "legacy" && { structuredContent: anyObject }) };
}

export function tool(era: Era): Shape {
  const type = oneOf("object");
  const hints = { readOnlyHint: flag, destructiveHint: flag, idempotentHint: flag };
  const common = {
    ...listed,
    annotations: object({}, { title: text, ...hints, openWorldHint: flag }),
  };
  if (era === "modern") {
    const outputSchema = object({}, { $schema: text });
    return object(
      { name: text, inputSchema: object({ type }, { $schema: text }) },
      { ...common, outputSchema },
    );
  }
  const schema = object(
    { type },
    { $schema: text, properties: record(anyObject), required: texts },
  );
  const execution = object({}, { taskSupport: oneOf("forbidden optional required") });
  return object(
    { name: text, inputSchema: schema },
    { ...common, outputSchema: schema, execution },
  );
}

/** An object whose optional fields are objects with any settings. */
function features(...names: string[]): Shape {
  return object({}, Object.fromEntries(names.map((name) => [name, anyObject])));
}

const listChanged = object({}, { listChanged: flag });

function capabilities(
  era: Era,
  own: Record<string, Shape>,
  taskRequests: Record<string, Shape>,
): Shape {
  const tasks = object(
    {},
    { cancel: anyObject, list: anyObject, requests: object({}, taskRequests) },
  );
  const ofEra: Record<string, Shape> =
    era === "modern" ? { extensions: record(anyObject) } : { tasks };
  return object({}, { ...own, ...ofEra, experimental: record(anyObject) });
}

export function serverCapabilities(era: Era): Shape {
  const resources = object({}, { listChanged: flag, subscribe: flag });
  const own = {
    tools: listChanged,
    prompts: listChanged,
    resources,
    logging: anyObject,
    completions: anyObject,
  };
  return capabilities(era, own, { tools: features("call") });
}

export function clientCapabilities(era: Era): Shape {
  const own = {
    elicitation: features("form", "url"),
    sampling: features("context", "tools"),
    roots: era === "modern" ? anyObject : listChanged,
  };
  return capabilities(era, own, {
    elicitation: features("create"),
    sampling: features("createMessage"),
  });
}
