import type { JsonWebKey } from "node:crypto";
import { createLocalJWKSet } from "jose";
import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import { type FetchHandler, relayedFetch } from "../../../grader/rig/harness/relayed-fetch.ts";
import type { JsonObject, Message } from "../../01-json-rpc/messages.ts";
import type { Context, Service } from "../../02-server/seams.ts";
import { type Endpoint, writeJson } from "../../13-http/exchange.ts";
import { createHttpServer, listen } from "../../13-http/http-server.ts";
import { cacheReads } from "../auth-cache.ts";
import { authorizedFetch } from "../auth-fetch.ts";
import { protect } from "../auth-guard.ts";
import { scopesHeld, scopesNeeded } from "../auth-scopes.ts";
import { verifyToken } from "../auth-token.ts";
import type { Caller, Protection } from "../caller.ts";
import type { AuthOptions, Credentials } from "../oauth.ts";

/** A Protection in a form that can cross from the grader. */
export interface Setup {
  resource: string;
  issuer: string;
  key: JsonWebKey;
  now: number;
  scopes: string[];
  toolScopes?: Record<string, string[]>;
  implies?: Record<string, string[]>;
}

const mapOf = <T>(record?: Record<string, T>) => record && new Map(Object.entries(record));

function protection({ key, now, toolScopes, implies, ...rest }: Setup): Protection {
  return {
    ...rest,
    keys: createLocalJWKSet({ keys: [key] }),
    clock: fakeClock(now).clock,
    toolScopes: mapOf(toolScopes),
    implies: mapOf(implies),
  };
}

export const verify = (token: string, setup: Setup) => verifyToken(token, protection(setup));
export const verifyWithoutKeys = (token: string, setup: Setup) =>
  verifyToken(token, {
    ...protection(setup),
    keys: () => Promise.reject(new TypeError("fetch failed")),
  });
export const held = (granted: string[], setup: Setup) => [
  ...scopesHeld(granted, protection(setup)),
];
export const needed = (message: Message | undefined, setup: Setup) =>
  scopesNeeded(message, protection(setup));

/** The student's guard, before an endpoint that tells the grader all that it was handed. */
export function serve(setup: Setup, reached: (handed: object) => unknown) {
  const endpoint: Endpoint = async ({ request, response, user, extras }) => {
    await reached({ user, extras, headers: request.headers });
    writeJson(response, 200, {});
  };
  return listen(createHttpServer(protect(endpoint, protection(setup))));
}

/** The student's cache, before a service whose resources the grader reads. */
export function cache(read: () => JsonObject) {
  const service: Service = {
    info: { name: "mcplab", version: "1.0.0" },
    capabilities: { resources: {} },
    dispatch: async () => read(),
    watch: () => () => {},
  };
  const cached = cacheReads(service, fakeClock().clock);
  return (uri: string, caller?: Caller) =>
    cached.dispatch("resources/read", { uri }, { caller } as Context);
}

export interface ClientSetup extends Omit<AuthOptions, "preregistered" | "fetch"> {
  preregistered?: Record<string, Credentials>;
}

/** A Headers object cannot cross from the grader, so a list of pairs stands for one. */
export interface Init {
  method: string;
  headers?: Record<string, string> | [string, string][];
  body: string;
}

/** The student's Fetch, whose every request the grader answers. */
export function client({ preregistered, ...options }: ClientSetup, handler: FetchHandler) {
  const relayed = relayedFetch(handler);
  const fetch = authorizedFetch({
    ...options,
    preregistered: mapOf(preregistered),
    async fetch(url, init) {
      const reply = await relayed(url, init);
      // A 401 has no body here, and a 403 an empty one: a client has to cope with both.
      return reply.status === 401 ? new Response(null, reply) : reply;
    },
  });
  return async (url: string, init?: Init) => {
    const headers = init?.headers;
    const given = Array.isArray(headers) ? { ...init, headers: new Headers(headers) } : init;
    const reply = await fetch(url, given);
    return { status: reply.status, body: await reply.text() };
  };
}
