// Given: `node mcplab run remote` serves your app on 127.0.0.1, and stands in for the authorization
// server, the database and the proofreader. Its keys are new at each start, and so are its tokens.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parseArgs } from "node:util";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { generateKeyPair, SignJWT } from "jose";
import { createApp } from "./remote-app.ts";
import { sampleProofreader, sampleStore } from "./samples.ts";
import { READ_SCOPE, WRITE_SCOPE } from "./settings.ts";

const ISSUER = "https://issuer.invalid";

const { values } = parseArgs({ options: { http: { type: "string", default: "0" } } });

// The app needs its URL, which is known only once the port is.
const server = createServer().listen(Number(values.http), "127.0.0.1");
await once(server, "listening").catch((error: Error) => {
  console.error(`${error.message}. Choose another port, or leave out --http to get a free one.`);
  process.exit(1);
});
const url = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`);

const { privateKey, publicKey } = await generateKeyPair("ES256");
const app = createApp({
  url,
  originHosts: ["localhost", "127.0.0.1"],
  authorizationServer: {
    issuer: ISSUER,
    authorization_endpoint: `${ISSUER}/authorize`,
    token_endpoint: `${ISSUER}/token`,
    response_types_supported: ["code"],
  },
  keys: () => publicKey,
  stateKey: randomUUID(),
  store: sampleStore(),
  proofreader: sampleProofreader,
});
server.on("request", toNodeHandler(app, { onerror: console.error }));

async function callAs(sub: string, scopes: string[]): Promise<string> {
  const token = await new SignJWT({ iss: ISSUER, aud: url.href, sub, scope: scopes.join(" ") })
    .setProtectedHeader({ alg: "ES256" })
    .setExpirationTime("8h")
    .sign(privateKey);
  return `node mcplab call ${url} --header "Authorization: Bearer ${token}" list_drafts`;
}

console.log(`Serving ${url} until Ctrl+C. Start it again after you change the code.
Its metadata belongs at ${url.origin}/.well-known/oauth-protected-resource/mcp

Call it from a second terminal. These development tokens work only for this process.

As ada, who may read and write:
${await callAs("ada", [READ_SCOPE, WRITE_SCOPE])}

As bob, who may only read:
${await callAs("bob", [READ_SCOPE])}

In place of list_drafts, try:
  save_draft title=plan text="Ship it."
  delete_draft title=plan
  proofread_drafts --revision 2025-11-25
`);
