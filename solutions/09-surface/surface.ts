import { type Client, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/client";
import type { Feature, Inventory, Standing, Surface } from "./surface-map.ts";

/** The server decides when a list ends, so without a limit we might ask for pages forever. */
export const MAX_PAGES = 100;

export interface Page {
  items: string[];
  nextCursor?: string;
}

/** What a connected server says that it supports. This sends nothing. */
export function claimsOf(client: Client): string[] {
  // #region TODO 1: List the claims in `client.getServerCapabilities()`, in any order.
  // Each key is a claim, also if its value is `{}`. So is each flag in it that is `true`:
  // `{ tools: { listChanged: true }, logging: {} }` claims "tools", "tools.listChanged", "logging".
  // Go no deeper than that.
  return Object.entries(client.getServerCapabilities() ?? {}).flatMap(([name, flags]) => [
    name,
    ...Object.entries(flags)
      .filter(([, value]) => value === true)
      .map(([flag]) => `${name}.${flag}`),
  ]);
  // #endregion
}

/** One page of one list. Without a cursor, the first. */
export async function pageOf(
  client: Client,
  list: keyof Inventory,
  cursor?: string,
): Promise<Page> {
  // #region TODO 2: Fetch this one page, and return what identifies each item in a request.
  // That is the `name` of a tool or a prompt, the `uri` of a resource, and the `uriTemplate` of a
  // template. The server must really be asked, also for a feature that it did not claim.
  const params = { cursor };
  switch (list) {
    case "tools": {
      const { tools, nextCursor } = await client.request({ method: "tools/list", params });
      return { items: tools.map(({ name }) => name), nextCursor };
    }
    case "resources": {
      const { resources, nextCursor } = await client.request({ method: "resources/list", params });
      return { items: resources.map(({ uri }) => uri), nextCursor };
    }
    case "resourceTemplates": {
      const method = "resources/templates/list";
      const { resourceTemplates, nextCursor } = await client.request({ method, params });
      return { items: resourceTemplates.map(({ uriTemplate }) => uriTemplate), nextCursor };
    }
    case "prompts": {
      const { prompts, nextCursor } = await client.request({ method: "prompts/list", params });
      return { items: prompts.map(({ name }) => name), nextCursor };
    }
  }
  // #endregion
}

/** A whole list, claimed or not, or null if the server has no such method. */
export async function wholeList(client: Client, list: keyof Inventory): Promise<string[] | null> {
  // #region TODO 3: Return the items of all pages, in order.
  // The server chooses the size of each page and the text of each cursor, and the list ends at the
  // page that has no `nextCursor`. Throw if you would need more than MAX_PAGES pages. If the first
  // page gets the JSON-RPC error -32601 (a ProtocolError), the server has no such list: return
  // null. Any other error reaches the caller, because a map must not show a failure as an empty
  // list.
  const items: string[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    try {
      const page = await pageOf(client, list, cursor);
      for (const item of page.items) items.push(item);
      cursor = page.nextCursor;
    } catch (error) {
      const isUnknown =
        error instanceof ProtocolError && error.code === ProtocolErrorCode.MethodNotFound;
      if (isUnknown && pages === 0) return null;
      throw error;
    }
    if (cursor === undefined) return items;
  }
  throw new Error(`The list of ${list} has not ended after ${MAX_PAGES} pages`);
  // #endregion
}

/** Compares the claim of one feature with what was listed. */
export function standingOf(isClaimed: boolean, listed: string[] | null): Standing {
  // #region TODO 4: Return the standing of this feature, as the brief's table defines it.
  // `listed` is null if the list request got -32601.
  if (listed?.length) return isClaimed ? "backed" : "undeclared";
  if (!isClaimed) return "absent";
  return listed ? "empty" : "broken";
  // #endregion
}

/** Maps a connected server. It only lists: it calls no tool, reads no resource, gets no prompt. */
export async function describeSurface(client: Client): Promise<Surface> {
  // #region TODO 5: Return the map, made from the claims and all four lists.
  // A count is the number of items that were listed. The feature "resources" covers both resources
  // and templates: its count includes both. Its list counts as null only if both lists are null.
  const claims = claimsOf(client);
  const [tools, resources, resourceTemplates, prompts] = await Promise.all([
    wholeList(client, "tools"),
    wholeList(client, "resources"),
    wholeList(client, "resourceTemplates"),
    wholeList(client, "prompts"),
  ]);

  function assess(feature: Feature, ...lists: (string[] | null)[]) {
    const served = lists.filter((list) => list !== null);
    const listed = served.length > 0 ? served.flat() : null;
    return { standing: standingOf(claims.includes(feature), listed), count: listed?.length ?? 0 };
  }

  return {
    claims,
    has: { tools, resources, resourceTemplates, prompts },
    features: {
      tools: assess("tools", tools),
      resources: assess("resources", resources, resourceTemplates),
      prompts: assess("prompts", prompts),
    },
  };
  // #endregion
}
