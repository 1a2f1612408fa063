import { type Connection, transportOver } from "../../../grader/rig/harness/sdk-transport.ts";
import { DocClient, withClient } from "../doc-client.ts";
import "../../../grader/rig/harness/no-fetch.ts";

export async function connect(connection: Connection) {
  return methodsOf(await DocClient.connect(transportOver(connection)));
}

export function lend(
  connection: Connection,
  work: (client: ReturnType<typeof methodsOf>) => Promise<unknown>,
) {
  return withClient(transportOver(connection), (client) => work(methodsOf(client)));
}

function methodsOf(client: DocClient) {
  return {
    offers: client.offers.bind(client),
    listTools: (): Promise<unknown[]> => client.listTools(),
    callTool: client.callTool.bind(client),
    listPrompts: client.listPrompts.bind(client),
    getPrompt: client.getPrompt.bind(client),
    readResource: client.readResource.bind(client),
    listResources: client.listResources.bind(client),
    listTemplates: client.listTemplates.bind(client),
    complete: client.complete.bind(client),
    watchTools: client.watchTools.bind(client),
    close: client.close.bind(client),
  };
}
