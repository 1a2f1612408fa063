// Turns a name and words such as `message=hi` into a request.

import { UsageError } from "../../engine/course/errors.ts";
import {
  fieldsOf,
  isObject,
  type Json,
  type JsonObject,
  parseJson,
  show,
} from "../../engine/wire/json.ts";
import { markedHeaders } from "../connect/header-marks.ts";
import { suggestion } from "../suggest.ts";
import { type Field, fieldsIn, valueFor } from "./fields.ts";
import type { Request, Session } from "./session.ts";
import { type Item, itemsIn } from "./surface.ts";

const URI = /^[a-z][a-z\d+.-]*:/i;

/** What a server does not list is asked for all the same, unless it looks like a misspelling. */
export async function requestFor(
  session: Session,
  name: string,
  words: string[],
): Promise<Request> {
  const isPrompt = name.startsWith("/");
  const listed = await itemsIn(session, isPrompt ? "prompts" : "tools");
  const item = listed.find((each) => each.name === name);
  if (!item && URI.test(name)) {
    if (words.length > 0)
      throw new UsageError("A resource takes no arguments. Type its whole URI.");
    return { method: "resources/read", params: { uri: name } };
  }
  if (!item) {
    const others = await itemsIn(session, isPrompt ? "tools" : "prompts");
    const names = [...listed, ...others].map((each) => each.name);
    const advice = suggestion(name, names);
    const kind = isPrompt ? "prompt" : "tool";
    if (advice) throw new UsageError(`The server lists no ${kind} ${show(name)}. ${advice}`);
  }
  const given = argumentsFor(words, item?.schema, isPrompt ? "string" : undefined);
  return isPrompt
    ? { method: "prompts/get", params: { name: name.slice(1), arguments: given } }
    : {
        method: "tools/call",
        params: { name, arguments: given },
        headers: session.connection.era === "modern" ? markedHeaders(item?.schema, given) : {},
      };
}

/** What to try next, after the server has refused a request. */
export async function adviceOn(session: Session, { method, params }: Request): Promise<string> {
  const names = (items: Item[]) => items.map(({ name }) => name);
  if (method === "resources/read") {
    const known = names(await itemsIn(session, "resources"));
    return known.includes(String(params.uri)) ? "" : suggestion(String(params.uri), known);
  }
  const [list, sign] =
    method === "prompts/get" ? (["prompts", "/"] as const) : (["tools", ""] as const);
  const listed = await itemsIn(session, list);
  const item = listed.find(({ name }) => name === sign + params.name);
  if (!item)
    return listed.length > 0 ? `The server lists these ${list}: ${names(listed).join(", ")}.` : "";
  const missing = fieldsIn(item.schema).filter(
    ({ name, required }) => required && !Object.hasOwn(fieldsOf(params.arguments), name),
  );
  return missing.length > 0 ? `Not given: ${missing.map(({ name }) => `${name}=`).join(" ")}` : "";
}

/** A missing argument is left for the server to refuse. `otherType` is that of unlisted ones. */
export function argumentsFor(words: string[], schema: Json, otherType?: string): JsonObject {
  const whole = words.length === 1 ? parseJson(words[0] ?? "") : undefined;
  if (isObject(whole)) return whole;

  const unchecked = new Map<string, Json>();
  const texts = new Map<string, string[]>();
  const fields = fieldsIn(schema);
  for (const word of words) {
    const [, name, colon, text = ""] = /^([^=]+?)(:?)=(.*)$/s.exec(word) ?? [];
    if (name === undefined) {
      const example = `${fields[0]?.name ?? "NAME"}=${/\s/.test(word) ? show(word) : word}`;
      throw new UsageError(
        `${show(word)} has no name. Write ${example}, and put a value with spaces in quotes.`,
      );
    }
    if (!colon) texts.set(name, [...(texts.get(name) ?? []), text]);
    else if (parseJson(text) !== undefined) unchecked.set(name, parseJson(text));
    else throw new UsageError(`After ${name}:= comes JSON, and ${show(text)} is none.`);
  }
  const typed = [...texts].map(([name, given]) => {
    const field = fields.find((it) => it.name === name) ?? otherField(name, schema, otherType);
    return [name, valueFor(field, given)];
  });
  return Object.fromEntries([...typed, ...unchecked]);
}

function otherField(name: string, schema: Json, type?: string): Field {
  const names = fieldsIn(schema).map((field) => field.name);
  const takesOthers =
    schema?.additionalProperties ?? (schema?.patternProperties || names.length === 0);
  const advice = suggestion(name, names);
  const other = {
    ...fieldsOf(schema),
    properties: { [name]: type ? { type } : fieldsOf(takesOthers) },
  };
  const field = fieldsIn(parseJson(JSON.stringify(other))).find((it) => it.name === name);
  if (field && takesOthers && !advice) return field;
  const known = names.length > 0 ? `The arguments are ${names.join(", ")}.` : "It takes none.";
  throw new UsageError(
    `There is no argument ${show(name)}. ${advice || known} To send it all the same: ${name}:=JSON`,
  );
}
