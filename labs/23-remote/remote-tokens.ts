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
  // TODO 2: Demand a valid bearer token that has READ_SCOPE.
  // No token, or an invalid one, gets 401. A valid one without the scope gets 403. Both responses
  // name the scope and the URL of the metadata, so that the client can get a better token.
  throw new Error("TODO 2");
}

async function verifyToken(token: string, settings: Settings): Promise<AuthInfo> {
  // TODO 2: Say what a token grants, and to whom. The brief lists what makes it valid.
  // AuthInfo has no field for the user: its `clientId` is the application, which many users share.
  // The SDK answers 500 for any exception that is not an OAuthError.
  throw new Error("TODO 2");
}

/** A tool finds the caller's AuthInfo in `ctx.http?.authInfo`. */
export function userOf(authInfo: AuthInfo | undefined): string {
  // TODO 2: Return the user whom `verifyToken` found. Throw if there is no AuthInfo.
  throw new Error("TODO 2");
}
