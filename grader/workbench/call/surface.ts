// What a server offers, under the names that a person types.

import { isObject, itemsOf, type Json, type JsonObject, textOf } from "../../engine/wire/json.ts";
import { LIST_NAMES, type ListName } from "../lists.ts";
import type { Session } from "./session.ts";

export interface Listing {
  list: ListName;
  /** As the server sent them, from all pages. */
  definitions: JsonObject[];
  /** Why some or all are missing. */
  problem?: string;
}

export interface Item {
  /** A tool's name, a URI, a URI template, or a slash and a prompt's name. */
  name: string;
  description: string;
  /** Of its arguments. */
  schema?: Json;
}

export function surfaceOf(session: Session): Promise<Listing[]> {
  return Promise.all(LIST_NAMES.map((list) => session.list(list)));
}

export async function itemsIn(session: Session, list: ListName): Promise<Item[]> {
  return itemsOfListing(await session.list(list));
}

export function itemsOfListing({ list, definitions }: Listing): Item[] {
  return definitions.map((it) => {
    const description = textOf(it.description) || textOf(it.title);
    if (list === "tools") return { name: textOf(it.name), description, schema: it.inputSchema };
    if (list === "prompts")
      return { name: `/${textOf(it.name)}`, description, schema: schemaOf(it) };
    return { name: textOf(it.uri ?? it.uriTemplate), description };
  });
}

/** A prompt's arguments, which are all strings, as a tool would declare them. */
function schemaOf(prompt: JsonObject): Json {
  const all = itemsOf(prompt.arguments).filter(isObject);
  const properties = all.map(({ name, description }) => [
    textOf(name),
    { type: "string", description },
  ]);
  const required = all.filter((it) => it.required).map(({ name }) => name);
  return Object.fromEntries([
    ["properties", Object.fromEntries(properties)],
    ["required", required],
  ]);
}
