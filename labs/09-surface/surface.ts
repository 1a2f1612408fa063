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
  // TODO 1: List the claims in `client.getServerCapabilities()`, in any order.
  // Each key is a claim, also if its value is `{}`. So is each flag in it that is `true`:
  // `{ tools: { listChanged: true }, logging: {} }` claims "tools", "tools.listChanged", "logging".
  // Go no deeper than that.
  throw new Error("TODO 1");
}

/** One page of one list. Without a cursor, the first. */
export async function pageOf(
  client: Client,
  list: keyof Inventory,
  cursor?: string,
): Promise<Page> {
  // TODO 2: Fetch the page, and keep of each item what a request for it needs.
  // That is the `name` of a tool or a prompt, the `uri` of a resource, the `uriTemplate` of a
  // template. Use `client.request({ method, params: { cursor } })`. The SDK's `listTools` and its
  // kin will not do: for a feature that was not claimed, they answer "none" without asking.
  throw new Error("TODO 2");
}

/** A whole list, claimed or not, or null if the server has no such method. */
export async function wholeList(client: Client, list: keyof Inventory): Promise<string[] | null> {
  // TODO 3: Join all the pages, in order.
  // Only a missing `nextCursor` ends the list: not an empty page, and not the cursor "".
  // Throw rather than ask for more than MAX_PAGES. If the first page is refused with a
  // ProtocolError whose code is MethodNotFound (-32601), return null. Let any other error fly:
  // a map that shows a failure as "nothing here" is worse than no map.
  throw new Error("TODO 3");
}

/** Compares the claim of one feature with what was listed. */
export function standingOf(isClaimed: boolean, listed: string[] | null): Standing {
  // TODO 4: Name the case.
  //                 some items      an empty list    no such method
  //   claimed       "backed"        "empty"          "broken"
  //   not claimed   "undeclared"    "absent"         "absent"
  throw new Error("TODO 4");
}

/** Maps a connected server. It only lists: it calls no tool, reads no resource, gets no prompt. */
export async function describeSurface(client: Client): Promise<Surface> {
  // TODO 5: Put the map together, from the claims and all four lists.
  // A count is the number of items that you were given, whatever total a server may state.
  // The feature "resources" covers both its lists: add them up, and treat it as having no such
  // method only if both are null.
  throw new Error("TODO 5");
}
