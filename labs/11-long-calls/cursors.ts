// Given: the lists that come in pages, and what this server writes into a cursor.

export interface List {
  /** The member of the result that holds the items. */
  field: string;
  /** The member of an item that no other item of the list shares. */
  key: string;
}

export const LISTS: ReadonlyMap<string, List> = new Map([
  ["tools/list", { field: "tools", key: "name" }],
  ["prompts/list", { field: "prompts", key: "name" }],
  ["resources/list", { field: "resources", key: "uri" }],
  ["resources/templates/list", { field: "resourceTemplates", key: "uriTemplate" }],
]);

/** A cursor that means "in this list, after this key". The server has nothing to remember. */
export function encodeCursor(method: string, lastKey: string): string {
  return Buffer.from(`${method} ${lastKey}`).toString("base64url");
}

/** The key in a cursor, or undefined if this is not a cursor of that list. */
export function decodeCursor(method: string, cursor: unknown): string | undefined {
  if (typeof cursor !== "string") return undefined;
  const lastKey = Buffer.from(cursor, "base64url").toString().slice(`${method} `.length);
  return encodeCursor(method, lastKey) === cursor ? lastKey : undefined;
}
