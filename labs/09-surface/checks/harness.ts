import { Client } from "@modelcontextprotocol/client";
import { type Connection, transportOver } from "../../../grader/rig/harness/sdk-transport.ts";
import { claimsOf, describeSurface, pageOf, wholeList } from "../surface.ts";
import type { Inventory } from "../surface-map.ts";

export { standingOf } from "../surface.ts";

export async function connect(connection: Connection) {
  const versionNegotiation = { mode: "auto" } as const;
  const client = new Client({ name: "surface", version: "1.0.0" }, { versionNegotiation });
  await client.connect(transportOver(connection));
  return {
    claimsOf: () => claimsOf(client),
    pageOf: (list: keyof Inventory, cursor?: string) => pageOf(client, list, cursor),
    wholeList: (list: keyof Inventory) => wholeList(client, list),
    describeSurface: () => describeSurface(client),
  };
}
