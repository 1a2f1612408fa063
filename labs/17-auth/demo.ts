// Given: `node mcplab run auth` shows your client signing in to your server, and then stepping up.
// With `--http PORT`, the server and its toy issuer stay up instead.

import { createServer } from "node:http";
import { parseArgs } from "node:util";
import { notebook } from "../02-server/notebook.ts";
import { Session } from "../02-server/session.ts";
import { Client } from "../03-client/client.ts";
import { Peer } from "../03-client/peer.ts";
import { HttpTransport } from "../13-http/http-client.ts";
import { sessionEndpoint } from "../13-http/http-endpoint.ts";
import { listen, requestListener } from "../13-http/http-server.ts";
import { narrated } from "../13-http/narrated.ts";
import { authorizedFetch } from "./auth-fetch.ts";
import { protect } from "./auth-guard.ts";
import { toyIssuer } from "./toy-issuer.ts";

const { values } = parseArgs({ options: { http: { type: "string" } } });

// The guard needs the server's URL, which is known only once the port is.
const server = createServer();
const { url, close } = await listen(server, Number(values.http ?? 0));
const issuer = new URL(url).origin;
const { routes, keys } = await toyIssuer(issuer);
const service = notebook();
const guarded = protect(
  sessionEndpoint((send) => new Session(service, send)),
  {
    resource: url,
    issuer,
    keys,
    scopes: ["notes:read"],
    toolScopes: new Map([["save_note", ["notes:write"]]]),
  },
);
server.on("request", requestListener({ ...routes, ...guarded }));
console.error(`Serving ${url}`);

if (values.http === undefined) {
  const fetch = authorizedFetch({
    clientName: "demo",
    redirectUri: "http://127.0.0.1/callback",
    // A real host opens a browser here, and waits for it at the redirect URI.
    async visit(page) {
      console.log(`The user is sent to ${decodeURIComponent(page)}`);
      return (await narrated(page, { redirect: "manual" })).headers.get("location") ?? "";
    },
    fetch: narrated,
  });
  const info = { name: "demo", version: "1.0.0" };
  const client = new Client(new Peer(new HttpTransport(url, { fetch })), {
    info,
    capabilities: {},
  });
  await client.initialize();
  await client.callTool("save_note", { title: "milk", text: "Buy some." });
  await client.close();
  await close();
}
