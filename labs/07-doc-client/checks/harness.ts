import { DocClient, withClient } from "../doc-client.ts";
import { type Line, transportOver } from "./line.ts";
import "./no-web.ts";

export async function connect(line: Line) {
  return methodsOf(await DocClient.connect(transportOver(line)));
}

export function lend(line: Line, work: (client: ReturnType<typeof methodsOf>) => Promise<unknown>) {
  return withClient(transportOver(line), (client) => work(methodsOf(client)));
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
