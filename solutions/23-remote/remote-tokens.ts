import {
  type AuthInfo,
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  OAuthErrorCode,
  requireBearerAuth,
} from "@modelcontextprotocol/server";
import { jwtVerify } from "jose";
import { READ_SCOPE, type Settings } from "./settings.ts";

/** Who is calling, or else the response that refuses the request. */
export function authenticate(request: Request, settings: Settings): Promise<AuthInfo | Response> {
  // #region TODO 2: Demand a valid bearer token that has READ_SCOPE.
  // No token, or an invalid one, gets 401. A valid one without the scope gets 403. Both responses
  // name the scope and the URL of the metadata, so that the client can get a better token.
  const gate = requireBearerAuth({
    verifier: { verifyAccessToken: (token) => verifyToken(token, settings) },
    requiredScopes: [READ_SCOPE],
    resourceMetadataUrl: getOAuthProtectedResourceMetadataUrl(settings.url),
  });
  return gate(request);
  // #endregion
}

async function verifyToken(token: string, settings: Settings): Promise<AuthInfo> {
  // #region TODO 2: Say what a token grants, and to whom. The brief lists what makes it valid.
  // AuthInfo has no field for the user: its `clientId` is the application, which many users share.
  // The SDK answers 500 for any exception that is not an OAuthError.
  const { payload } = await jwtVerify(token, settings.keys, {
    issuer: settings.authorizationServer.issuer,
    // Without this, another server could take a token that a user gave it, and use it here.
    audience: settings.url.href,
  }).catch((error: Error) => {
    throw new OAuthError(OAuthErrorCode.InvalidToken, error.message);
  });
  const { sub, scope, exp, client_id } = payload;
  if (typeof sub !== "string" || sub === "") {
    throw new OAuthError(OAuthErrorCode.InvalidToken, "The token names no user");
  }
  return {
    token,
    clientId: typeof client_id === "string" ? client_id : "",
    scopes: typeof scope === "string" ? scope.split(" ") : [],
    // `requireBearerAuth` refuses a token that has none.
    expiresAt: exp,
    extra: { user: sub },
  };
  // #endregion
}

/** A tool finds the caller's AuthInfo in `ctx.http?.authInfo`. */
export function userOf(authInfo: AuthInfo | undefined): string {
  // #region TODO 2: Return the user whom `verifyToken` found. Throw if there is no AuthInfo.
  const user = authInfo?.extra?.user;
  // A default here would give all callers one shared account, if a route ever lacked the gate.
  if (typeof user !== "string") throw new Error("The request is not authenticated.");
  return user;
  // #endregion
}
