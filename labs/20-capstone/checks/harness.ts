import type { JsonObject } from "../../01-json-rpc/messages.ts";
import type { ServerCommand } from "../../04-stdio/stdio-client.ts";
import type { FillForm } from "../../12-ask-the-client/elicitation.ts";
import type { Root } from "../../12-ask-the-client/questions.ts";
import { Roots } from "../../12-ask-the-client/roots.ts";
import type { Fetch } from "../../13-http/fetching.ts";
import { createHttpServer, listen } from "../../13-http/http-server.ts";
import { connectHttp, connectStdio } from "../capstone-client.ts";
import { endpointForEveryone } from "../capstone-server.ts";
import { type Seeds, sampleApp } from "./sample-app.ts";

export function serve(seeds: Seeds) {
  const { service, application } = sampleApp(seeds);
  return listen(createHttpServer({ "/mcp": endpointForEveryone(service, application) }));
}

/** `marker` is a header that only the `fetch` given to the student's client adds. */
export type Target = ServerCommand | { url: string; marker: string };

export async function connect(target: Target, name: string, fillForm: FillForm) {
  const roots = new Roots();
  const host = { info: { name, version: "1.0.0" }, offers: { fillForm, roots } };
  const client = await ("url" in target
    ? connectHttp(target.url, host, fetchWithMarker(target.marker))
    : connectStdio(target, host));
  return {
    server: client.server,
    listTools: () => client.listTools(),
    callTool: (tool: string, args?: JsonObject) => client.callTool(tool, args),
    readResource: (uri: string) => client.readResource(uri),
    changeRoots: (changed: Root[]) => roots.change(changed),
    close: () => client.close(),
  };
}

export async function connectWithoutOffers(server: ServerCommand): Promise<void> {
  await connectStdio(server, { info: { name: "mcplab", version: "1.0.0" } });
}

function fetchWithMarker(marker: string): Fetch {
  return (url, init) => {
    const headers = new Headers(init?.headers);
    headers.set("X-Marker", marker);
    return fetch(url, { ...init, headers });
  };
}
