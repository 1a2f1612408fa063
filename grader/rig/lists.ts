// The four lists that a server can have, under the key that holds the items in a result.

/** `id` is the field by which a request names an item. */
export const LISTS = {
  tools: { method: "tools/list", id: "name" },
  resources: { method: "resources/list", id: "uri" },
  resourceTemplates: { method: "resources/templates/list", id: "uriTemplate" },
  prompts: { method: "prompts/list", id: "name" },
} as const;

export type ListName = keyof typeof LISTS;

export const LIST_NAMES = Object.keys(LISTS) as ListName[];
