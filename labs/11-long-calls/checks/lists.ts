import {
  LISTS as ALL_LISTS,
  anyList,
  itemsOf,
  type Json,
  type JsonObject,
  type ListName,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";

export const PAGE = "server/utilities/pagination";

/** `kind` is what the harness calls the list. */
function listFor<const Kind>(kind: Kind, field: ListName) {
  return { kind, field, method: ALL_LISTS[field].method, key: ALL_LISTS[field].id };
}

export const TOOLS = listFor("tools", "tools");
export const PROMPTS = listFor("prompts", "prompts");
export const RESOURCES = listFor("resources", "resources");
export const TEMPLATES = listFor("templates", "resourceTemplates");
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
