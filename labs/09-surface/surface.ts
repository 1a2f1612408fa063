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
  // TODO 2: Fetch this one page, and return what identifies each item in a request.
  // That is the `name` of a tool or a prompt, the `uri` of a resource, and the `uriTemplate` of a
  // template. The server must really be asked, also for a feature that it did not claim.
  throw new Error("TODO 2");
}

/** A whole list, claimed or not, or null if the server has no such method. */
export async function wholeList(client: Client, list: keyof Inventory): Promise<string[] | null> {
  // TODO 3: Return the items of all pages, in order.
  // The server chooses the size of each page and the text of each cursor, and the list ends at the
  // page that has no `nextCursor`. Throw if you would need more than MAX_PAGES pages. If the first
  // page gets the JSON-RPC error -32601 (a ProtocolError), the server has no such list: return
  // null. Any other error reaches the caller, because a map must not show a failure as an empty
  // list.
  throw new Error("TODO 3");
}

/** Compares the claim of one feature with what was listed. */
export function standingOf(isClaimed: boolean, listed: string[] | null): Standing {
  // TODO 4: Return the standing of this feature, as the brief's table defines it.
  // `listed` is null if the list request got -32601.
  throw new Error("TODO 4");
}

/** Maps a connected server. It only lists: it calls no tool, reads no resource, gets no prompt. */
export async function describeSurface(client: Client): Promise<Surface> {
  // TODO 5: Return the map, made from the claims and all four lists.
  // A count is the number of items that were listed. The feature "resources" covers both resources
  // and templates: its count includes both. Its list counts as null only if both lists are null.
  throw new Error("TODO 5");
}
