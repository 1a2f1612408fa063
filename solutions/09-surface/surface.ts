import { type Client, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/client";
import type { Feature, Inventory, Standing, Surface } from "./surface-map.ts";

/** The server decides when a list ends, so a careless one could keep us asking for ever. */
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
  // #region TODO 2: Fetch the page, and keep of each item what a request for it needs.
  // That is the `name` of a tool or a prompt, the `uri` of a resource, the `uriTemplate` of a
  // template. Use `client.request({ method, params: { cursor } })`. The SDK's `listTools` and its
  // kin will not do: for a feature that was not claimed, they answer "none" without asking.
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
  // #region TODO 3: Join all the pages, in order.
  // Only a missing `nextCursor` ends the list: not an empty page, and not the cursor "".
  // Throw rather than ask for more than MAX_PAGES. If the first page is refused with a
  // ProtocolError whose code is MethodNotFound (-32601), return null. Let any other error fly:
  // a map that shows a failure as "nothing here" is worse than no map.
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
  // #region TODO 4: Name the case.
  //                 some items      an empty list    no such method
  //   claimed       "backed"        "empty"          "broken"
  //   not claimed   "undeclared"    "absent"         "absent"
  if (listed?.length) return isClaimed ? "backed" : "undeclared";
  if (!isClaimed) return "absent";
  return listed ? "empty" : "broken";
  // #endregion
}

/** Maps a connected server. It only lists: it calls no tool, reads no resource, gets no prompt. */
export async function describeSurface(client: Client): Promise<Surface> {
  // #region TODO 5: Put the map together, from the claims and all four lists.
  // A count is the number of items that you were given, whatever total a server may state.
  // The feature "resources" covers both its lists: add them up, and treat it as having no such
  // method only if both are null.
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
