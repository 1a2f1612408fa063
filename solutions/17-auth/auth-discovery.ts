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
  // #region TODO 6: Return the URLs where the server's metadata may be, in the order to try.
  // If the challenge names one, it is the only one. Otherwise they are the well-known URLs
  // (`wellKnown`) named "oauth-protected-resource": first with the server's path, then without.
  if (challenge.resource_metadata) return [challenge.resource_metadata];
  const places = [serverUrl, new URL(serverUrl).origin];
  return places.map((url) => wellKnown("oauth-protected-resource", url));
  // #endregion
}

function checkResource(resource: string, serverUrl: string): void {
  // #region TODO 7: Throw unless `resource` has this server's origin, and its path or a parent.
  // Otherwise a server could make you fetch a token for another server, such as the user's bank,
  // and send that token to it. `/` and `/team` are parents of `/team/mcp`.
  const folder = (url: string) => {
    const { origin, pathname } = new URL(url);
    return `${origin}${pathname.replace(/\/?$/, "/")}`;
  };
  if (!folder(serverUrl).startsWith(folder(resource))) {
    throw new Error(`${serverUrl} asks for a token that is meant for another server`);
  }
  // #endregion
}

function issuerPlaces(issuerUrl: string): string[] {
  // #region TODO 7: Return the URLs where the issuer's metadata may be, in the order to try.
  // First come the well-known URLs named "oauth-authorization-server" and "openid-configuration".
  // Last comes OpenID's older form, in which `/.well-known/openid-configuration` follows the
  // issuer's path, with one slash between them.
  return [
    wellKnown("oauth-authorization-server", issuerUrl),
    wellKnown("openid-configuration", issuerUrl),
    `${issuerUrl.replace(/\/$/, "")}/.well-known/openid-configuration`,
  ];
  // #endregion
}

function checkIssuer(metadata: IssuerMetadata, issuerUrl: string): void {
  // #region TODO 8: Throw unless the metadata names exactly this issuer, and promises PKCE.
  // `code_challenge_methods_supported` must list "S256". An issuer that does not know PKCE ignores
  // it without an error, and anyone who steals a code could then get a token.
  if (metadata.issuer !== issuerUrl) throw new Error(`${issuerUrl} claims to be another issuer`);
  if (!metadata.code_challenge_methods_supported?.includes("S256")) {
    throw new Error(`${issuerUrl} does not support PKCE with S256`);
  }
  // #endregion
}
