// Given: the shape of a map, and how to print one.

export const FEATURES = ["tools", "resources", "prompts"] as const;
export type Feature = (typeof FEATURES)[number];

/**
 * What the server lists, each item as the one string that a request for it needs.
 * `null` means that it has no such method, which is not the same as an empty list.
 */
export interface Inventory {
  tools: string[] | null;
  resources: string[] | null;
  resourceTemplates: string[] | null;
  prompts: string[] | null;
}

/** How a claim compares with the inventory. */
export type Standing = keyof typeof STANDINGS;

const STANDINGS = {
  backed: "claimed, and there",
  empty: "claimed, but empty: legal, yet worth asking why",
  broken: "claimed, but the server has no such list",
  undeclared: "listed without a claim: careful clients will never look",
  absent: "never claimed, and nothing listed",
};

export interface Surface {
  /** What the server says of itself, such as "tools" and "tools.listChanged". */
  claims: string[];
  has: Inventory;
  features: Record<Feature, { standing: Standing; count: number }>;
}

export function renderSurface({ claims, has, features }: Surface): string {
  // A server chooses these strings. Quoting keeps control characters away from the terminal.
  const quote = (text: string) => JSON.stringify(text);
  const sections = FEATURES.map((feature) => {
    const { standing, count } = features[feature];
    const templates = feature === "resources" ? has.resourceTemplates : null;
    const items = [...(has[feature] ?? []), ...(templates ?? [])];
    const heading = `${feature} (${count}): ${STANDINGS[standing]}`;
    return [heading, ...items.map((item) => `  ${quote(item)}`)].join("\n");
  });
  return [`claims: ${claims.map(quote).join(", ") || "none"}`, ...sections].join("\n\n");
}
