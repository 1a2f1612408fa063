import { createServer } from "node:http";
import {
  Client as OfficialClient,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { createRemoteJWKSet } from "jose";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { Server } from "../../solutions/02-server/server.ts";
import { Session } from "../../solutions/02-server/session.ts";
import { Client } from "../../solutions/03-client/client.ts";
import { Peer } from "../../solutions/03-client/peer.ts";
import { systemClock } from "../../solutions/04-stdio/clock.ts";
import { HttpTransport } from "../../solutions/13-http/http-client.ts";
import { sessionEndpoint } from "../../solutions/13-http/http-endpoint.ts";
import { type Listening, listen, requestListener } from "../../solutions/13-http/http-server.ts";
import { authorizedFetch } from "../../solutions/17-auth/auth-fetch.ts";
import { protect } from "../../solutions/17-auth/auth-guard.ts";
import { REDIRECT_URI, signInAs, startIssuer } from "./real-issuer.ts";

// oidc-provider warns, from its import on, that it is not set up for production.
vi.hoisted(() => vi.spyOn(console, "warn").mockImplementation(() => {}));

const info = { name: "notes", version: "1.0.0" };
let listening: Listening;
let authority: Awaited<ReturnType<typeof startIssuer>>;
/** How far ahead the server's clock runs, for the one request that next reads it. */
let skewMs = 0;

beforeAll(async () => {
  // The guard needs the server's URL, which is known only once the port is.
  const front = createServer();
  listening = await listen(front);
  authority = await startIssuer(listening.url, ["notes:read", "notes:write"]);

  const notes = new Server({ info, capabilities: { tools: {} } });
  for (const name of ["read", "write"]) {
    notes.tools.add({ name, inputSchema: { type: "object" } }, (_args, { caller }) => ({
      content: [{ type: "text", text: `${caller.subject}: ${caller.scopes.toSorted().join(" ")}` }],
    }));
  }
  const now = () => {
    const time = Date.now() + skewMs;
    skewMs = 0;
    return time;
  };
  const routes = protect(
    sessionEndpoint((send) => new Session(notes, send)),
    {
      resource: listening.url,
      issuer: authority.issuer,
      keys: createRemoteJWKSet(new URL("/jwks", authority.issuer)),
      scopes: ["notes:read"],
      toolScopes: new Map([["write", ["notes:write"]]]),
      clock: { ...systemClock, now },
    },
  );
  front.on("request", requestListener(routes));
});

beforeEach(() => void authority.grants.splice(0));
afterAll(() => Promise.all([listening.close(), authority.close()]));

test("the reference client registers, signs in, steps up and refreshes", async () => {
  const fetch = authorizedFetch({
    clientName: "mcplab",
    redirectUri: REDIRECT_URI,
    visit: (url) => signInAs("ada", url),
  });
  const transport = new HttpTransport(listening.url, { fetch });
  const client = new Client(new Peer(transport), { info, capabilities: {} });
  onTestFinished(() => client.close());
  const call = async (name) => (await client.callTool(name)).content[0].text;

  await client.initialize();
  expect(await call("read")).toBe("ada: notes:read");
  expect(await call("write")).toBe("ada: notes:read notes:write");
  const expiring = fetch.tokenFor?.(listening.url);
  skewMs = 3_600_000;
  expect(await call("write")).toBe("ada: notes:read notes:write");
  expect(fetch.tokenFor?.(listening.url)).not.toBe(expiring);
  expect(authority.grants).toEqual(["authorization_code", "authorization_code", "refresh_token"]);
});

test("the official 2.x client authorizes against the reference server and calls a tool", async () => {
  const kept = {};
  const keep = (name) => (value) => void Object.assign(kept, { [name]: value });
  const authProvider = {
    redirectUrl: REDIRECT_URI,
    clientMetadata: { redirect_uris: [REDIRECT_URI], token_endpoint_auth_method: "none" },
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    redirectToAuthorization: keep("page"),
  };
  const dial = () => new StreamableHTTPClientTransport(new URL(listening.url), { authProvider });

  const refused = dial();
  await expect(new OfficialClient(info).connect(refused)).rejects.toThrow(UnauthorizedError);
  await refused.finishAuth(new URL(await signInAs("grace", kept.page.href)).searchParams);

  const client = new OfficialClient(info);
  onTestFinished(() => client.close());
  await client.connect(dial());
  const { content } = await client.callTool({ name: "read" });
  expect(content).toEqual([{ type: "text", text: "grace: notes:read" }]);
  expect(authority.grants).toEqual(["authorization_code"]);
});
