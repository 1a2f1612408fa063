import { type Connection, transportOver } from "../../../grader/rig/harness/sdk-transport.ts";
import { DocClient, withClient } from "../doc-client.ts";
import "../../../grader/rig/harness/no-fetch.ts";

export async function connect(connection: Connection) {
  return methodsOf(await DocClient.connect(transportOver(connection)));
}

/** Connects, and gives the time in milliseconds of each timer that was set on the way. */
export async function timersOfConnect(connection: Connection): Promise<number[]> {
  const real = globalThis.setTimeout;
  const delays: number[] = [];
  globalThis.setTimeout = new Proxy(real, {
    apply(target, self, args) {
      delays.push(args[1]);
      return Reflect.apply(target, self, args);
    },
  });
  try {
    await DocClient.connect(transportOver(connection));
    return delays;
  } finally {
    globalThis.setTimeout = real;
  }
}

export function lend(
  connection: Connection,
  work: (client: ReturnType<typeof methodsOf>) => Promise<unknown>,
) {
  return withClient(transportOver(connection), (client) => work(methodsOf(client)));
}

/** The work throws at once, without a Promise. Says whether that very value came out. */
export async function lendToFaultyWork(connection: Connection, thrown: unknown) {
  const work = () => {
    throw thrown;
  };
  return withClient(transportOver(connection), work).then(
    () => "no error",
    (error) => (error === thrown ? "the same error" : "another error"),
  );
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
