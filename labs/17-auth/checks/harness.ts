import type { JsonWebKey } from "node:crypto";
import { createLocalJWKSet } from "jose";
import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import { type FetchHandler, relayedFetch } from "../../../grader/rig/harness/relayed-fetch.ts";
import type { JsonObject, Message } from "../../01-json-rpc/messages.ts";
import type { Context, Service } from "../../02-server/seams.ts";
import { type Endpoint, Refusal, writeJson } from "../../13-http/exchange.ts";
import { createHttpServer, listen } from "../../13-http/http-server.ts";
import { callsForStepUp, scopesToAsk, scopesToAskAgain } from "../auth-asking.ts";
import { cacheReads } from "../auth-cache.ts";
import { discover } from "../auth-discovery.ts";
import { authorizedFetch } from "../auth-fetch.ts";
import { protect } from "../auth-guard.ts";
import { Identities } from "../auth-identity.ts";
import { scopesHeld, scopesNeeded } from "../auth-scopes.ts";
import { type Application, signIn } from "../auth-sign-in.ts";
import { verifyToken } from "../auth-token.ts";
import type { Caller, Protection } from "../caller.ts";
import type { Challenge } from "../challenge.ts";
import type { AuthOptions, Credentials, IssuerMetadata } from "../oauth.ts";

export { callsForStepUp, scopesToAsk, scopesToAskAgain };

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

/**
 * The student's guard, before an endpoint that tells the grader all that it was handed. The endpoint
 * refuses with the status in X-Refuse. An outer guard has put X-Trace into the extras.
 */
export async function serve(setup: Setup, reached: (handed: object) => unknown) {
  const endpoint: Endpoint = async ({ request, response, header, user, extras }) => {
    await reached({ user, extras, headers: request.headers });
    if (header("x-refuse")) throw new Refusal(Number(header("x-refuse")), "The endpoint refuses");
    writeJson(response, 200, {});
  };
  const { clock, advance } = fakeClock(setup.now);
  const given = protection(setup);
  let { keys } = given;
  const routes = protect(endpoint, { ...given, clock, keys: (...args) => keys(...args) });
  for (const [path, guarded] of Object.entries(routes)) {
    routes[path] = (exchange) => {
      const trace = exchange.header("x-trace");
      return guarded(trace ? Object.assign(exchange, { extras: { trace } }) : exchange);
    };
  }
  function loseKeys(): void {
    keys = () => Promise.reject(new Error("The issuer is down"));
  }
  return { ...(await listen(createHttpServer(routes))), advance, loseKeys };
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

export interface Init {
  method: string;
  headers?: Record<string, string> | [string, string][];
  body?: string;
  redirect?: "manual";
  /** Makes a Headers object of the headers, since none can cross from the grader. */
  asHeadersObject?: boolean;
}

/** The student's Fetch, whose every request the grader answers. `redirect` shows as X-Redirect. */
export function client({ preregistered, ...options }: ClientSetup, handler: FetchHandler) {
  const fetch = authorizedFetch({
    ...options,
    preregistered: mapOf(preregistered),
    async fetch(url, init) {
      const added = init?.redirect && { "x-redirect": init.redirect };
      const reply = await relayedFetch((request, response) =>
        handler({ ...request, headers: { ...request.headers, ...added } }, response),
      )(url, init);
      // A 401 has no body here, and a 403 an empty one: a client has to cope with both.
      return reply.status === 401 ? new Response(null, reply) : reply;
    },
  });
  const caller = new AbortController();
  return {
    async fetch(url: string, given?: Init) {
      const headers = given?.asHeadersObject ? new Headers(given.headers) : given?.headers;
      const init = given && { ...given, headers, signal: caller.signal };
      const reply = await fetch(url, init);
      const changedHeaders =
        new Headers(init?.headers).get("authorization") !==
        new Headers(given?.headers).get("authorization");
      return { status: reply.status, body: await reply.text(), changedHeaders };
    },
    giveUp: () => caller.abort(),
  };
}

// The steps of a sign-in one by one, which is much quicker than the whole of it.

/** Enough of a Response for oauth.ts. With no document, it is a 404. */
function replyWith(document: unknown): Response {
  return { ok: document !== undefined, json: async () => document } as Response;
}

/** What the work gives, or else the message of its exception. */
function outcomeOf<T>(work: Promise<T>) {
  return work.then(
    (value) => ({ value }),
    (error) => ({ error: String(error?.message ?? error) }),
  );
}

/** Discovery among these documents, by URL. */
export async function discoverIn(
  documents: Record<string, object>,
  url: string,
  challenge: Challenge,
) {
  const lookups: string[] = [];
  const fetch = async (place: string) => {
    lookups.push(place);
    return replyWith(documents[place]);
  };
  return { ...(await outcomeOf(discover(fetch, url, challenge))), lookups };
}

/** One trip through the browser. Its `form` is that of the token request, if there was one. */
export async function signInOnce(application: Application, options: ClientSetup) {
  let form: Record<string, string> | undefined;
  const fetch = async (_url: string, init?: RequestInit) => {
    form = Object.fromEntries(new URLSearchParams(String(init?.body)));
    return replyWith({ access_token: "any" });
  };
  const outcome = await outcomeOf(
    signIn(fetch, application, { ...options, preregistered: undefined }),
  );
  return { ...outcome, form };
}

/** One client's Identities. A registration gives `onOffer`, or fails if there is none. */
export function identities({ preregistered, ...options }: ClientSetup) {
  let offered: Credentials | undefined;
  const fetch = async () => (offered ? replyWith(offered) : new Response("", { status: 503 }));
  const own = new Identities(fetch, { ...options, preregistered: mapOf(preregistered) });
  return (issuer: IssuerMetadata, onOffer?: Credentials) => {
    offered = onOffer;
    return outcomeOf(own.at(issuer));
  };
}
