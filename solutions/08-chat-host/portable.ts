// Given: MCP allows more than model APIs do. This brings tools and messages within their rules.

import { z } from "zod";
import { type Message, type ModelTool, type Outcome, type Part, text, textOf } from "./model.ts";

const Fields = z.record(z.string(), z.unknown()).catch({});
const Items = z.array(z.unknown()).catch([]);

/**
 * APIs refuse the whole request if one schema has `anyOf`, `oneOf` or `allOf` at its root, or has no
 * `properties`. So the branches' arguments are listed together, and the description says which go
 * with which. The server still checks each call against its own schema.
 */
export function portableTool({ name, description, inputSchema }: ModelTool): ModelTool {
  const { anyOf, oneOf, allOf, ...root } = inputSchema;
  const all = branches(inputSchema, inputSchema).flatMap((branch) =>
    Object.entries(Fields.parse(branch.properties)),
  );
  const properties = all.map(([key, first]) => {
    const forms = all.filter(([other]) => other === key).map(([, form]) => form);
    return [key, forms.length > 1 ? { anyOf: forms } : first];
  });
  const rule = `The arguments must also fit this JSON Schema: ${JSON.stringify({ anyOf, oneOf, allOf })}`;
  return {
    name,
    description: anyOf || oneOf || allOf ? `${description ?? ""}\n\n${rule}`.trim() : description,
    inputSchema: {
      ...root,
      properties: { ...Object.fromEntries(properties), ...Fields.parse(root.properties) },
    },
  };
}

/** A schema and all that it is combined from. Each comes once, since a `$ref` may form a cycle. */
function branches(schema: unknown, root: unknown, seen = new Set()): Record<string, unknown>[] {
  if (seen.has(schema)) return [];
  seen.add(schema);
  const fields = Fields.parse(schema);
  const inner = [fields.anyOf, fields.oneOf, fields.allOf].flatMap((list) => Items.parse(list));
  if (typeof fields.$ref === "string" && fields.$ref.startsWith("#/")) {
    const keys = fields.$ref.split("/").slice(1);
    inner.push(keys.reduce((parent, key) => Fields.parse(parent)[key], root));
  }
  return [fields, ...inner.flatMap((branch) => branches(branch, root, seen))];
}

const GO_ON: Message = { role: "user", parts: [text("Continue.")] };
const NO_ANSWER: Message = { role: "assistant", parts: [text("(No answer.)")], calls: [] };

/**
 * A conversation in which the user and the assistant take turns, nothing is blank, and the assistant
 * is next. An MCP prompt may have its roles in any order, and a failed request leaves a gap.
 */
export function portableMessages(messages: Message[]): Message[] {
  const turns: Message[] = [];
  for (const message of messages.flatMap(withoutBlanks)) {
    const previous = turns.at(-1);
    if (message.role === "user" && previous?.role === "user") {
      turns.splice(-1, 1, { role: "user", parts: [...previous.parts, ...message.parts] });
      continue;
    }
    if (message.role === "user" && previous?.role === "tool") turns.push(NO_ANSWER);
    if (message.role === "assistant" && isUsersTurn(turns)) turns.push(GO_ON);
    turns.push(message);
  }
  return isUsersTurn(turns) ? [...turns, GO_ON] : turns;
}

function isUsersTurn(turns: Message[]): boolean {
  return turns.length === 0 || turns.at(-1)?.role === "assistant";
}

function withoutBlanks(message: Message): Message[] {
  if (message.role === "tool") return [{ role: "tool", outcomes: message.outcomes.map(withParts) }];
  const parts = message.parts.filter(isFilled);
  if (message.role === "user") return parts.length > 0 ? [{ role: "user", parts }] : [];
  return [parts.length + message.calls.length > 0 ? { ...message, parts } : NO_ANSWER];
}

function withParts(outcome: Outcome): Outcome {
  const parts = outcome.parts.filter(isFilled);
  const nothing = outcome.isError ? "The call failed, and gave no reason." : "The result is empty.";
  return { ...outcome, parts: parts.length > 0 ? parts : [text(nothing)] };
}

function isFilled(part: Part): boolean {
  return part.type !== "text" || part.text.trim() !== "";
}

/** For places where an API takes no image. */
export function onlyText(parts: Part[]): string {
  return textOf(
    parts.map((it) => (it.type === "text" ? it : text(`[${it.mimeType} data left out]`))),
  );
}
