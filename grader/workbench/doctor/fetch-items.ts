// Reading resources and getting prompts, which should change nothing, have this in common.

import type { JsonObject } from "../../engine/wire/json.ts";
import type { Connection, Reply } from "../connect/connection.ts";
import { warningRule } from "../findings.ts";
import type { Probing } from "./probe.ts";

const MAX_FETCHED = 25;

export const listedNotServed = warningRule("listed-not-served", "server", {
  says: "What is listed can be fetched.",
  link: "2025-11-25/server/resources#reading-resources",
});

export interface Fetched extends Reply {
  params: object;
  milliseconds: number;
}

export async function* firstFew(items: JsonObject[], plural: string): Probing<JsonObject[]> {
  if (items.length > MAX_FETCHED) {
    yield { note: `Of ${items.length} ${plural}, the first ${MAX_FETCHED} were fetched.` };
  }
  return items.slice(0, MAX_FETCHED);
}

/** Every other request invites progress, so that both uninvited and late progress show. */
export async function fetchItem(
  connection: Connection,
  method: string,
  fields: object,
  index: number,
): Promise<Fetched> {
  const params = index % 2 === 1 ? { ...fields, _meta: progressMeta(connection) } : fields;
  const start = performance.now();
  const reply = await connection.ask(method, params);
  return { ...reply, params, milliseconds: performance.now() - start };
}

function progressMeta(connection: Connection): object {
  return { progressToken: `progress-${connection.freshId()}` };
}
