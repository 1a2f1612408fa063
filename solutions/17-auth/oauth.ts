// Given: OAuth's documents, and the routine requests that fetch them. Field names are as on the
// wire.

import * as v from "valibot";
import type { Fetch } from "../13-http/fetching.ts";
import { LOOPBACK_NAMES } from "../13-http/http-guard.ts";

const Url = v.pipe(v.string(), v.url());
const Strings = v.optional(v.array(v.string()));

/** What an MCP server says about itself (RFC 9728). */
export const ResourceMetadata = v.object({
  resource: Url,
  authorization_servers: v.tupleWithRest([Url], Url),
  scopes_supported: Strings,
});
export type ResourceMetadata = v.InferOutput<typeof ResourceMetadata>;

/** What an authorization server says about itself (RFC 8414). */
export const IssuerMetadata = v.object({
  issuer: v.string(),
  authorization_endpoint: Url,
  token_endpoint: Url,
  registration_endpoint: v.optional(Url),
  code_challenge_methods_supported: Strings,
  token_endpoint_auth_methods_supported: Strings,
  client_id_metadata_document_supported: v.optional(v.boolean()),
  authorization_response_iss_parameter_supported: v.optional(v.boolean()),
});
export type IssuerMetadata = v.InferOutput<typeof IssuerMetadata>;

/** What one authorization server knows this client by. */
const Credentials = v.object({
  client_id: v.string(),
  client_secret: v.nullish(v.string()),
  token_endpoint_auth_method: v.nullish(v.string()),
});
export type Credentials = v.InferOutput<typeof Credentials>;

const Tokens = v.object({ access_token: v.string(), refresh_token: v.nullish(v.string()) });
export type Tokens = v.InferOutput<typeof Tokens>;

export interface AuthOptions {
  /** Shown to the user on the consent page. */
  clientName: string;
  /** Where the authorization server sends the browser back to. */
  redirectUri: string;
  /** Takes the user to this page. Resolves with the whole URL that their browser came back to. */
  visit(url: string): Promise<string>;
  /** Issuer to the credentials that it gave this client beforehand. */
  preregistered?: ReadonlyMap<string, Credentials>;
  /** The https URL of a document that describes this client, if it has published one. */
  clientMetadataUrl?: string;
  fetch?: Fetch;
}

/** The first of these URLs that holds a JSON document, checked against the schema. */
export async function fetchFirst<T>(
  fetch: Fetch,
  urls: string[],
  schema: v.GenericSchema<unknown, T>,
): Promise<T> {
  for (const url of new Set(urls)) {
    const reply = await fetch(url, { headers: { Accept: "application/json" }, redirect: "manual" });
    const body: unknown = await reply.json().catch(() => undefined);
    if (reply.ok && body !== undefined) return expect(schema, body, url);
  }
  throw new Error(`No metadata at ${urls.join(" or ")}`);
}

/** Dynamic client registration (RFC 7591). */
export async function register(
  fetch: Fetch,
  issuer: IssuerMetadata,
  { clientName, redirectUri }: AuthOptions,
): Promise<Credentials> {
  if (!issuer.registration_endpoint) {
    throw new Error(`${issuer.issuer} registers no clients. Ask it for credentials beforehand`);
  }
  const { protocol, hostname } = new URL(redirectUri);
  const isWeb = protocol === "https:" && !LOOPBACK_NAMES.includes(hostname);
  return postFor(fetch, issuer.registration_endpoint, Credentials, {
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({
      client_name: clientName,
      redirect_uris: [redirectUri],
      application_type: isWeb ? "web" : "native",
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: firstSupported(issuer, ["none", BASIC, IN_BODY]),
    }),
  });
}

const BASIC = "client_secret_basic";
const IN_BODY = "client_secret_post";

/** Posts `fields` to the token endpoint, and proves who the client is in a way that it accepts. */
export function requestTokens(
  fetch: Fetch,
  issuer: IssuerMetadata,
  client: Credentials,
  fields: Record<string, string>,
): Promise<Tokens> {
  const { client_id, client_secret } = client;
  const method = client.token_endpoint_auth_method ?? firstSupported(issuer, [BASIC, IN_BODY]);
  const headers = new Headers({ "Content-Type": "application/x-www-form-urlencoded" });
  const form = new URLSearchParams(fields);
  if (client_secret && method === BASIC) {
    const pair = [client_id, client_secret].map(encodeURIComponent).join(":");
    headers.set("Authorization", `Basic ${btoa(pair)}`);
  } else {
    form.set("client_id", client_id);
    if (client_secret && method === IN_BODY) form.set("client_secret", client_secret);
  }
  return postFor(fetch, issuer.token_endpoint, Tokens, { headers, body: form.toString() });
}

/**
 * Every URL in this flow is chosen by another party, so it must be https. Only a server on this
 * machine may point at this machine.
 */
export function requireSecure(url: string, serverUrl: string): void {
  const { protocol } = new URL(url);
  const isSecure = isLocal(url)
    ? isLocal(serverUrl) && ["http:", "https:"].includes(protocol)
    : protocol === "https:";
  if (!isSecure) throw new Error(`Refusing to use ${url} to sign in to ${serverUrl}`);
}

function isLocal(url: string): boolean {
  return LOOPBACK_NAMES.includes(new URL(url).hostname);
}

function firstSupported(issuer: IssuerMetadata, methods: string[]): string | undefined {
  const supported = issuer.token_endpoint_auth_methods_supported ?? [BASIC];
  return methods.find((method) => supported.includes(method));
}

async function postFor<T>(
  fetch: Fetch,
  url: string,
  schema: v.GenericSchema<unknown, T>,
  init: RequestInit,
): Promise<T> {
  // Following a redirect would repeat the secrets to whoever it names.
  const reply = await fetch(url, { ...init, method: "POST", redirect: "manual" });
  if (!reply.ok) {
    const said = JSON.stringify((await reply.text()).slice(0, 300));
    throw new Error(`${url} refused with HTTP ${reply.status}: ${said}`);
  }
  return expect(schema, await reply.json(), url);
}

function expect<T>(schema: v.GenericSchema<unknown, T>, body: unknown, url: string): T {
  const parsed = v.safeParse(schema, body);
  if (parsed.success) return parsed.output;
  throw new Error(`${url} sent a document with a bad ${v.getDotPath(parsed.issues[0]) ?? "shape"}`);
}
