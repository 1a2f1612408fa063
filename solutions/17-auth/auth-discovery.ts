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
  // #region TODO 6: Where may the server's metadata be? If the challenge says, there and only there.
  // Else `wellKnown("oauth-protected-resource", ...)` of the server's URL, then of its origin.
  if (challenge.resource_metadata) return [challenge.resource_metadata];
  const places = [serverUrl, new URL(serverUrl).origin];
  return places.map((url) => wellKnown("oauth-protected-resource", url));
  // #endregion
}

function checkResource(resource: string, serverUrl: string): void {
  // #region TODO 7: Throw unless `resource` is this server: the same origin, and its path or a parent.
  // Else a server could have you fetch it a token that is good at another. `/` and `/team` are
  // parents of `/team/mcp`, and `/te` is not.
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
  // #region TODO 7: Where may the issuer's metadata be? In this order:
  //  1. `wellKnown("oauth-authorization-server", ...)`   2. `wellKnown("openid-configuration", ...)`
  //  3. the issuer's URL, less any final slash, followed by `/.well-known/openid-configuration`
  return [
    wellKnown("oauth-authorization-server", issuerUrl),
    wellKnown("openid-configuration", issuerUrl),
    `${issuerUrl.replace(/\/$/, "")}/.well-known/openid-configuration`,
  ];
  // #endregion
}

function checkIssuer(metadata: IssuerMetadata, issuerUrl: string): void {
  // #region TODO 8: Throw unless the document's `issuer` is exactly the URL that you looked up.
  // Throw too unless `code_challenge_methods_supported` lists "S256": a server that does not
  // know PKCE ignores it in silence, and a stolen code would then be as good as a token.
  if (metadata.issuer !== issuerUrl) throw new Error(`${issuerUrl} claims to be another issuer`);
  if (!metadata.code_challenge_methods_supported?.includes("S256")) {
    throw new Error(`${issuerUrl} does not support PKCE with S256`);
  }
  // #endregion
}
