// Given: the three questions that a server may ask a client, and their answers.

import type { JsonObject } from "../01-json-rpc/messages.ts";
import type { Content } from "../02-server/protocol.ts";

export const ELICIT = "elicitation/create";
export const SAMPLE = "sampling/createMessage";
export const LIST_ROOTS = "roots/list";

/** The error code for a sampling request that the person refused. */
export const USER_REJECTED = -1;

/** A form is flat: each field is a text, a number, a yes or no, or a choice from a list. */
export interface FormSchema extends JsonObject {
  type: "object";
  properties: Record<string, JsonObject>;
  required?: string[];
}

export interface FormRequest extends JsonObject {
  mode?: "form";
  message: string;
  requestedSchema: FormSchema;
}

/** Sends the person to a page, for what the client must not see: passwords, keys, payments. */
export interface UrlRequest extends JsonObject {
  mode: "url";
  message: string;
  url: string;
}

/** "decline" is a no. "cancel" is no answer: the person closed the dialog. */
export type Action = "accept" | "decline" | "cancel";

export interface ElicitResult extends JsonObject {
  action: Action;
  /** Only for an accepted form. */
  content?: JsonObject;
}

export interface SamplingMessage extends JsonObject {
  role: "user" | "assistant";
  content: Content | Content[];
}

export interface SamplingRequest extends JsonObject {
  messages: SamplingMessage[];
  maxTokens: number;
  systemPrompt?: string;
}

export interface SamplingResult extends SamplingMessage {
  model: string;
  stopReason?: string;
}

export interface Root extends JsonObject {
  /** Always a `file://` URI. */
  uri: string;
  name?: string;
}

// The same shapes as JSON Schemas, for `schemaProblem`: a type proves nothing about the wire.

const TEXT = { type: "string" };

const FIELD = {
  type: "object",
  required: ["type"],
  properties: {
    type: { enum: ["string", "number", "integer", "boolean", "array"] },
    items: { type: "object", anyOf: [{ required: ["enum"] }, { required: ["anyOf"] }] },
  },
};

export const FORM_REQUEST = {
  required: ["message", "requestedSchema"],
  properties: {
    message: TEXT,
    requestedSchema: {
      type: "object",
      required: ["type", "properties"],
      properties: {
        type: { const: "object" },
        properties: { type: "object", additionalProperties: FIELD },
        required: { type: "array", items: TEXT },
      },
    },
  },
};

export const URL_REQUEST = {
  required: ["message", "url"],
  properties: { message: TEXT, url: TEXT },
};

export const SAMPLING_REQUEST = {
  required: ["messages", "maxTokens"],
  properties: {
    messages: {
      type: "array",
      items: {
        type: "object",
        required: ["role", "content"],
        properties: {
          role: { enum: ["user", "assistant"] },
          content: { type: ["object", "array"] },
        },
      },
    },
    maxTokens: { type: "integer", minimum: 1 },
    systemPrompt: TEXT,
  },
};
