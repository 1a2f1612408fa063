import type { Fetch } from "../13-http/fetching.ts";
import type { Challenge } from "./challenge.ts";
import { fetchFirst, IssuerMetadata, ResourceMetadata, requireSecure } from "./oauth.ts";
import { wellKnown } from "./well-known.ts";

export interface Discovered {
  server: ResourceMetadata;
  issuer: IssuerMetadata;
}

/** From a server's challenge to the authorization server that issues its tokens. */
export async function discover(
  fetch: Fetch,
  serverUrl: string,
  challenge: Challenge,
): Promise<Discovered> {
  const secure = (url: string) => requireSecure(url, serverUrl);
  secure(serverUrl);
  if (challenge.resource_metadata) secure(challenge.resource_metadata);
  const server = await fetchFirst(fetch, serverPlaces(serverUrl, challenge), ResourceMetadata);
  checkResource(server.resource, serverUrl);

  const [issuerUrl] = server.authorization_servers;
  secure(issuerUrl);
  const issuer = await fetchFirst(fetch, issuerPlaces(issuerUrl), IssuerMetadata);
  checkIssuer(issuer, issuerUrl);
  secure(issuer.authorization_endpoint);
  secure(issuer.token_endpoint);
  if (issuer.registration_endpoint) secure(issuer.registration_endpoint);
  return { server, issuer };
}

function serverPlaces(serverUrl: string, challenge: Challenge): string[] {
  if (challenge.resource_metadata) return [challenge.resource_metadata];
  const bases = [serverUrl, new URL(serverUrl).origin];
  return bases.map((base) => wellKnown("oauth-protected-resource", base));
}

function checkResource(resource: string, serverUrl: string): void {
  const claimed = new URL(resource);
  const actual = new URL(serverUrl);
  const steps = (url: URL) => url.pathname.split("/").filter((step) => step !== "");
  const covers = steps(claimed).every((step, index) => steps(actual)[index] === step);
  if (claimed.origin !== actual.origin || !covers) throw new TypeError("Somebody else's metadata");
}

function issuerPlaces(issuerUrl: string): string[] {
  return [
    wellKnown("oauth-authorization-server", issuerUrl),
    wellKnown("openid-configuration", issuerUrl),
    `${issuerUrl.replace(/\/+$/, "")}/.well-known/openid-configuration`,
  ];
}

function checkIssuer(metadata: IssuerMetadata, issuerUrl: string): void {
  if (metadata.issuer !== issuerUrl) throw new Error("Mixed-up document");
  const methods = metadata.code_challenge_methods_supported ?? [];
  if (!methods.includes("S256")) throw new Error("Too old to be safe");
}
