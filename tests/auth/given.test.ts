// The given code of lab 17, which no check grades.

import { generateKeyPair, SignJWT } from "jose";
import { expect, onTestFinished, test, vi } from "vitest";
import { fakeClock } from "../../grader/rig/harness/fake-clock.ts";
import { Server } from "../../solutions/02-server/server.ts";
import { Client } from "../../solutions/03-client/client.ts";
import { Peer } from "../../solutions/03-client/peer.ts";
import { HttpTransport } from "../../solutions/13-http/http-client.ts";
import { createHttpServer, listen } from "../../solutions/13-http/http-server.ts";
import { DualEraClient } from "../../solutions/14-stateless/dual-era-client.ts";
import { dualEraEndpoint } from "../../solutions/14-stateless/dual-era-server.ts";
import { DualEraHttpTransport } from "../../solutions/14-stateless/stateless-transport.ts";
import { cacheReads } from "../../solutions/17-auth/auth-cache.ts";
import { protect } from "../../solutions/17-auth/auth-guard.ts";
import { requestTokens } from "../../solutions/17-auth/oauth.ts";

const info = { name: "test", version: "1.0.0" };
const identity = { info, capabilities: {} };

function diary() {
  const server = new Server({ info, capabilities: { resources: { listChanged: true } } });
  const read = vi.fn((uri, { caller }) => ({
    contents: [{ uri, text: `${caller.subject}'s day` }],
    ttlMs: 1000,
    cacheScope: "private",
  }));
  server.methods.set("resources/read", ({ uri }, context) => read(uri, context));
  return { server, read };
}

test.each([
  ["2025-11-25", (url, fetch) => new Client(new Peer(new HttpTransport(url, { fetch })), identity)],
  [
    "2026-07-28",
    (url, fetch) => new DualEraClient(new DualEraHttpTransport(url, { fetch }), identity),
  ],
])("in %s, each user behind the guard and the cache reads their own", async (version, dial) => {
  const { privateKey, publicKey } = await generateKeyPair("ES256");
  const [resource, issuer] = ["https://diary.test/mcp", "https://issuer.test"];
  const endpoint = dualEraEndpoint(cacheReads(diary().server), () => undefined);
  const guarded = protect(endpoint, { resource, issuer, keys: () => publicKey, scopes: [] });
  const { url, close } = await listen(createHttpServer(guarded));
  onTestFinished(close);

  await expect(dial(url, fetch).initialize()).rejects.toMatchObject({ status: 401 });
  for (const sub of ["ada", "grace"]) {
    const jwt = new SignJWT({ sub, iss: issuer, aud: resource }).setProtectedHeader({
      alg: "ES256",
    });
    const authorization = `Bearer ${await jwt.setExpirationTime("1h").sign(privateKey)}`;
    const client = dial(url, (to, init) =>
      fetch(to, { ...init, headers: { ...init.headers, authorization } }),
    );
    expect((await client.initialize()).protocolVersion).toBe(version);
    expect((await client.readResource("diary://today")).contents[0].text).toBe(`${sub}'s day`);
    await client.close();
  }
});

test("a cached read has only its remaining time, and goes when that ends or news comes", async () => {
  const { server, read } = diary();
  const { clock, advance } = fakeClock();
  const cached = cacheReads(server, clock);
  const context = { caller: { subject: "ada", scopes: [], fingerprint: "one" } };
  const ttl = async (more = {}) =>
    (await cached.dispatch("resources/read", { uri: "diary://today", ...more }, context)).ttlMs;

  await ttl();
  await advance(400);
  expect([await ttl(), await ttl({ requestState: "x" })]).toEqual([600, 1000]);
  await advance(600);
  expect(await ttl()).toBe(1000);
  await advance(400);
  server.resources.add({ uri: "diary://tomorrow", name: "tomorrow" }, () => ({ contents: [] }));
  expect([await ttl(), read.mock.calls.length]).toEqual([1000, 4]);
});

test.each([
  [undefined, `Basic ${btoa("a%3Ab:p%C3%A4ss")}`, {}],
  [["client_secret_post"], null, { client_id: "a:b", client_secret: "päss" }],
  [["none"], null, { client_id: "a:b" }],
])("an issuer that takes %s gets the secret that way only", async (methods, header, fields) => {
  const issuer = {
    token_endpoint: "https://issuer.test/token",
    token_endpoint_auth_methods_supported: methods,
  };
  const answer = vi.fn(async (_url, _init) => Response.json({ access_token: "token" }));
  await requestTokens(answer, issuer, { client_id: "a:b", client_secret: "päss" }, {});
  const { headers, body, redirect } = answer.mock.calls[0][1];
  expect([headers.get("authorization"), redirect]).toEqual([header, "manual"]);
  expect(Object.fromEntries(new URLSearchParams(body))).toEqual(fields);
});
