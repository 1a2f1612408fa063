// The four lists that a server can have, under the key that holds the items in a result.

export const LISTS = {
  tools: { title: "Tools", method: "tools/list", feature: "tools" },
  resources: { title: "Resources", method: "resources/list", feature: "resources" },
  resourceTemplates: {
    title: "Resource templates",
    method: "resources/templates/list",
    feature: "resources",
  },
  prompts: { title: "Prompts", method: "prompts/list", feature: "prompts" },
} as const;
export type ListName = keyof typeof LISTS;
export const LIST_NAMES: ListName[] = ["tools", "resources", "resourceTemplates", "prompts"];
