import { type Client, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/client";
import type { Feature, Inventory, Standing, Surface } from "./surface-map.ts";

/** The server decides when a list ends, so a careless one could keep us asking for ever. */
export const MAX_PAGES = 100;

const LISTS = {
  tools: ["tools/list", "name"],
  prompts: ["prompts/list", "name"],
  resources: ["resources/list", "uri"],
  resourceTemplates: ["resources/templates/list", "uriTemplate"],
} as const;

export interface Page {
  items: string[];
  nextCursor?: string;
}

/** What a connected server says that it supports. This sends nothing. */
export function claimsOf(client: Client): string[] {
  const all = Object.entries(client.getServerCapabilities() ?? {});
  const flags = all.flatMap(([key, value]) =>
    Object.entries(value ?? {})
      .filter(([, on]) => on === true)
      .map(([flag]) => `${key}.${flag}`),
  );
  return [...flags, ...all.map(([key]) => key)].sort();
}

/** One page of one list. Without a cursor, the first. */
export async function pageOf(
  client: Client,
  list: keyof Inventory,
  cursor?: string,
): Promise<Page> {
  const [method, key] = LISTS[list];
  const page = await client.request({ method, params: cursor === undefined ? {} : { cursor } });
  const entries = (page as Record<string, unknown>)[list] as Record<string, string>[];
  return { nextCursor: page.nextCursor, items: entries.map((entry) => String(entry[key])) };
}

/** A whole list, claimed or not, or null if the server has no such method. */
export async function wholeList(client: Client, list: keyof Inventory): Promise<string[] | null> {
  const pages: Page[] = [];
  do {
    if (pages.length === MAX_PAGES) throw new RangeError("endless");
    try {
      pages.push(await pageOf(client, list, pages.at(-1)?.nextCursor));
    } catch (error) {
      if (
        pages.length === 0 &&
        error instanceof ProtocolError &&
        error.code === ProtocolErrorCode.MethodNotFound
      )
        return null;
      throw error;
    }
  } while (pages.at(-1)?.nextCursor !== undefined);
  return pages.flatMap((page) => page.items);
}

/** Compares the claim of one feature with what was listed. */
export function standingOf(isClaimed: boolean, listed: string[] | null): Standing {
  if (listed?.length) return isClaimed ? "backed" : "undeclared";
  if (!isClaimed) return "absent";
  return listed ? "empty" : "broken";
}

/** Maps a connected server. It only lists: it calls no tool, reads no resource, gets no prompt. */
export async function describeSurface(client: Client): Promise<Surface> {
  const [prompts, resourceTemplates, resources, tools] = await Promise.all([
    wholeList(client, "prompts"),
    wholeList(client, "resourceTemplates"),
    wholeList(client, "resources"),
    wholeList(client, "tools"),
  ]);
  const claims = claimsOf(client);
  const judge = (feature: Feature, ...lists: (string[] | null)[]) => {
    const items = lists.flatMap((list) => list ?? []);
    return {
      count: items.length,
      standing: standingOf(claims.includes(feature), lists.some(Boolean) ? items : null),
    };
  };
  return {
    features: {
      prompts: judge("prompts", prompts),
      resources: judge("resources", resources, resourceTemplates),
      tools: judge("tools", tools),
    },
    has: { prompts, resourceTemplates, resources, tools },
    claims,
  };
}
