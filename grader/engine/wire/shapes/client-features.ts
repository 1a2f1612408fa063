// Elicitation, sampling and roots: requests in the handshake era, parts of a round trip after it.

import * as v from "valibot";
import { type Era, fieldsOf } from "../json.ts";
import {
  anyObject,
  both,
  by,
  flag,
  fraction,
  integer,
  number,
  object,
  oneOf,
  record,
  type Shape,
  text,
  texts,
} from "./basic.ts";
import { content, PLAIN_BLOCKS, role, tool, toolOutcome } from "./items.ts";

const labelled = { title: text, description: text };
const titledChoices = v.array(object({ const: text, title: text }));
const freeText = object(
  {},
  { format: oneOf("date date-time email uri"), minLength: integer, maxLength: integer },
);
const choice = v.union([object({ enum: texts }), object({ oneOf: titledChoices })]);
const numberField = object({}, { ...labelled, default: number, minimum: number, maximum: number });
const choices = v.union(
  [object({ type: oneOf("string"), enum: texts }), object({ anyOf: titledChoices })],
  "a string enum, or anyOf with const and title",
);

const formField = by("type", {
  string: both(
    object({}, { ...labelled, default: text }),
    v.lazy((field) => (v.is(choice, field) ? choice : freeText)),
  ),
  number: numberField,
  integer: numberField,
  boolean: object({}, { ...labelled, default: flag }),
  array: object(
    { items: choices },
    { ...labelled, default: texts, minItems: integer, maxItems: integer },
  ),
});

function elicitation(era: Era): Shape {
  const requestedSchema = object(
    { type: oneOf("object"), properties: record(formField) },
    { $schema: text, required: texts },
  );
  const form = object({ message: text, requestedSchema }, { mode: oneOf("form url") });
  const url = object({
    message: text,
    url: text,
    ...(era === "legacy" && { elicitationId: text }),
  });
  return v.lazy((params) => (fieldsOf(params).mode === "url" ? url : form));
}

function samplingMessage(era: Era): Shape {
  const block = by("type", {
    ...PLAIN_BLOCKS,
    tool_use: object({ id: text, name: text, input: anyObject }, { _meta: anyObject }),
    tool_result: object(
      { toolUseId: text, content: v.array(content) },
      { ...toolOutcome(era), _meta: anyObject },
    ),
  });
  const blocks = v.array(block);
  return object(
    { role, content: v.lazy((it) => (Array.isArray(it) ? blocks : block)) },
    { _meta: anyObject },
  );
}

export function clientFeatureParams(era: Era) {
  const priorities = {
    costPriority: fraction,
    speedPriority: fraction,
    intelligencePriority: fraction,
  };
  return {
    "elicitation/create": elicitation(era),
    "sampling/createMessage": object(
      { messages: v.array(samplingMessage(era)), maxTokens: integer },
      {
        systemPrompt: text,
        includeContext: oneOf("none thisServer allServers"),
        temperature: number,
        stopSequences: texts,
        metadata: anyObject,
        modelPreferences: object({}, { ...priorities, hints: v.array(object({}, { name: text })) }),
        tools: v.array(tool(era)),
        toolChoice: object({}, { mode: oneOf("auto none required") }),
      },
    ),
    "roots/list": object({}, { _meta: anyObject }),
  };
}

export function clientFeatureResults(era: Era) {
  const answer = v.union([text, number, flag, texts], "a string, a number, a boolean or strings");
  const root = object(
    { uri: v.pipe(text, v.startsWith("file://")) },
    { name: text, _meta: anyObject },
  );
  return {
    "elicitation/create": object(
      { action: oneOf("accept decline cancel") },
      { content: record(answer) },
    ),
    "sampling/createMessage": both(
      samplingMessage(era),
      object({ model: text }, { stopReason: text }),
    ),
    "roots/list": object({ roots: v.array(root) }),
  };
}

export function inputRequired(): Shape {
  const requests = Object.entries(clientFeatureParams("modern")).map(
    ([method, params]): [string, Shape] => [
      method,
      method === "roots/list" ? object({}, { params }) : object({ params }),
    ],
  );
  return object(
    {},
    { inputRequests: record(by("method", Object.fromEntries(requests))), requestState: text },
  );
}

export function inputResponse(): Shape {
  const results = Object.values(clientFeatureResults("modern"));
  return v.union(results, "the result of an elicitation, a sampling or roots/list");
}
