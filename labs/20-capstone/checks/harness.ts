import { clientTransport } from "../../../grader/rig/harness/client.ts";
import type { JsonObject } from "../../01-json-rpc/messages.ts";
import type { ServerCommand } from "../../04-stdio/stdio-client.ts";
import type { FillForm } from "../../12-ask-the-client/elicitation.ts";
import type { Offers } from "../../12-ask-the-client/offers.ts";
import type { Root } from "../../12-ask-the-client/questions.ts";
import { Roots } from "../../12-ask-the-client/roots.ts";
import type { Fetch } from "../../13-http/fetching.ts";
import { createHttpServer, listen } from "../../13-http/http-server.ts";
import type { DualEraClient } from "../../14-stateless/dual-era-client.ts";
import {
  connectHttp,
  connectStdio,
  connect as connectTransport,
  type Host,
} from "../capstone-client.ts";
import { endpointForEveryone } from "../capstone-server.ts";
import { type Seeds, sampleApp } from "./sample-app.ts";

export function serve(seeds: Seeds) {
  const { service, application } = sampleApp(seeds);
  return listen(createHttpServer({ "/mcp": endpointForEveryone(service, application) }));
}

/** `marker` is a header that only the `fetch` given to the student's client adds. */
export type Target = ServerCommand | { url: string; marker: string };

export async function connect(target: Target, name: string, fillForm: FillForm) {
  const host = { info: { name, version: "1.0.0" }, offers: { fillForm, roots: new Roots() } };
  const client = await ("url" in target
    ? connectHttp(target.url, host, fetchWithMarker(target.marker))
    : connectStdio(target, host));
  return methodsOf(client);
}

function methodsOf(client: DualEraClient) {
  return {
    server: client.server,
    listTools: () => client.listTools(),
    callTool: (tool: string, args?: JsonObject) => client.callTool(tool, args),
    readResource: (uri: string) => client.readResource(uri),
    close: () => client.close(),
  };
}

/** The grader answers for the user and the model. `roots` are the host's, if it offers any. */
export interface HostSetup {
  info: Host["info"];
  offers?: Omit<Offers, "roots"> & { roots?: Root[] };
}

/** A client on a connection in memory, which is closed once `closing` has returned. */
export function connectInMemory(
  receive: (text: string) => unknown,
  { info, offers: given }: HostSetup,
  closing?: () => unknown,
) {
  const { transport, deliver } = clientTransport(receive);
  const roots = given?.roots && new Roots(given.roots);
  const host = { info, ...(given && { offers: { ...given, roots } }) };
  async function close(): Promise<void> {
    await closing?.();
    await transport.close();
  }
  return {
    deliver,
    connect: async () => methodsOf(await connectTransport({ ...transport, close }, host)),
    changeRoots: (changed: Root[]) => roots?.change(changed),
  };
}

/** With a `token`, the `fetch` says that it sends one, as lab 17's does. Else there is no `fetch`. */
export async function connectWithToken(url: string, token?: string) {
  let current = token;
  const signedIn = Object.assign(fetchWithMarker("any"), { tokenFor: () => current });
  const host = { info: { name: "mcplab", version: "1.0.0" } };
  const client = await connectHttp(url, host, token === undefined ? undefined : signedIn);
  function changeToken(next: string): void {
    current = next;
  }
  return { ...methodsOf(client), changeToken };
}

function fetchWithMarker(marker: string): Fetch {
  return (url, init) => {
    const headers = new Headers(init?.headers);
    headers.set("X-Marker", marker);
    return fetch(url, { ...init, headers });
  };
}
