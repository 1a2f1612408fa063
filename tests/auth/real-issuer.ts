// A real authorization server (oidc-provider) on loopback, and a browser just able to use it.

import { createServer } from "node:http";
import { exportJWK, generateKeyPair } from "jose";
import Provider, { errors } from "oidc-provider";
import { listen } from "../../solutions/13-http/http-server.ts";

export const REDIRECT_URI = "http://127.0.0.1/callback";

/** Issues JWTs for one resource. Its own login and consent pages take any name and password. */
export async function startIssuer(resource, scopes) {
  const server = createServer();
  const { url, close } = await listen(server);
  const issuer = new URL(url).origin;
  const { privateKey } = await generateKeyPair("ES256", { extractable: true });
  const provider = new Provider(issuer, {
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ["only for this test"] },
    scopes: ["openid", "offline_access", ...scopes],
    clientDefaults: { id_token_signed_response_alg: "ES256" },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: () => true,
    ttl: { AccessToken: 600, Grant: 3600, Interaction: 600, RefreshToken: 3600, Session: 3600 },
    features: {
      registration: { enabled: true },
      resourceIndicators: {
        enabled: true,
        getResourceServerInfo(_context, indicator) {
          if (indicator !== resource) throw new errors.InvalidTarget();
          const jwt = { sign: { alg: "ES256" } };
          return { scope: scopes.join(" "), accessTokenFormat: "jwt", jwt };
        },
      },
    },
  });
  /** The grant type of each token request that succeeded. */
  const grants = [];
  provider.on("grant.success", (context) => grants.push(context.oidc.params.grant_type));
  server.on("request", provider.callback());
  return { issuer, grants, close };
}

/** Follows redirects, keeps cookies and submits each form, until it is sent back to the client. */
export async function signInAs(login, start) {
  const cookies = new Map();
  let url = start;
  let form: URLSearchParams | undefined;
  while (!url.startsWith(REDIRECT_URI)) {
    const reply = await fetch(url, {
      method: form ? "POST" : "GET",
      headers: { cookie: [...cookies.values()].join("; ") },
      body: form,
      redirect: "manual",
    });
    for (const cookie of reply.headers.getSetCookie()) {
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    }
    const page = await reply.text();
    if (reply.status >= 400) throw new Error(`The issuer refused ${url}: ${page}`);
    const prompt = page.match(/name="prompt" value="(\w+)"/)?.[1];
    form = prompt ? new URLSearchParams({ prompt, login, password: "any" }) : undefined;
    url = new URL(reply.headers.get("location") ?? url, url).href;
  }
  return url;
}
