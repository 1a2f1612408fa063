import {
  anyList,
  itemsOf,
  type Json,
  type JsonObject,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";

export const PAGE = "server/utilities/pagination";

export const TOOLS = { kind: "tools", method: "tools/list", field: "tools", key: "name" } as const;
export const PROMPTS = {
  kind: "prompts",
  method: "prompts/list",
  field: "prompts",
  key: "name",
} as const;
export const RESOURCES = {
  kind: "resources",
  method: "resources/list",
  field: "resources",
  key: "uri",
} as const;
export const TEMPLATES = {
  kind: "templates",
  method: "resources/templates/list",
  field: "resourceTemplates",
  key: "uriTemplate",
} as const;
export const LISTS = [TOOLS, PROMPTS, RESOURCES, TEMPLATES];
type List = (typeof LISTS)[number];

/** Resources and templates share one name, since only their URIs need to differ. */
export function items(t: Tester, list: List, count: number) {
  return Array.from({ length: count }, () => ({
    name: "note",
    [list.key]: list.key === "name" ? t.random.name() : `notes://${t.random.name()}`,
    ...(list === TOOLS && { inputSchema: { type: "object" } }),
  }));
}

/** Every page from this cursor on. */
export async function walk(
  t: Tester,
  wire: Wire,
  list: List,
  from?: string,
): Promise<JsonObject[]> {
  const pages: JsonObject[] = [];
  let cursor: unknown = from;
  do {
    t.assert(pages.length < 20, `${list.method} does not end: each page has a nextCursor.`);
    const page = await wire.result(list.method, cursor === undefined ? undefined : { cursor });
    cursor = page.nextCursor;
    const isValid = cursor === undefined || typeof cursor === "string";
    t.assert(isValid, "nextCursor should be a string, or left out.", page);
    pages.push(page);
  } while (cursor !== undefined);
  return pages;
}

export function itemsOn(t: Tester, page: JsonObject, { field, method }: List): Json[] {
  t.match(page, { [field]: anyList }, `This page of ${method}`);
  return itemsOf(page[field]);
}

export async function firstPage(t: Tester, wire: Wire, list: List) {
  const page = await wire.result(list.method);
  const { nextCursor } = page;
  if (typeof nextCursor === "string") return { page, nextCursor };
  return t.fail("More items follow, so this page needs a nextCursor.", page);
}
