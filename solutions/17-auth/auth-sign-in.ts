import { createHash, randomBytes } from "node:crypto";
import type { Fetch } from "../13-http/fetching.ts";
import {
  type AuthOptions,
  type Credentials,
  type IssuerMetadata,
  requestTokens,
  type Tokens,
} from "./oauth.ts";

/** What is asked for, by whom, and of whom. */
export interface Application {
  issuer: IssuerMetadata;
  client: Credentials;
  /** The server that the token is for. */
  resource: string;
  scopes: string[];
}

/** One trip through the browser. */
interface Attempt extends Application {
  redirectUri: string;
  /** Comes back with the browser, and shows that this client started the trip. */
  state: string;
  /** Never goes through the browser, and shows that this client may redeem the code (PKCE). */
  verifier: string;
}

/** The authorization code flow: send the user to the issuer, and trade the code for tokens. */
export async function signIn(
  fetch: Fetch,
  application: Application,
  { redirectUri, visit }: AuthOptions,
): Promise<Tokens> {
  const attempt: Attempt = { ...application, redirectUri, state: secret(), verifier: secret() };

  const page = new URL(attempt.issuer.authorization_endpoint);
  for (const [name, value] of Object.entries(question(attempt))) page.searchParams.set(name, value);
  const answer = new URL(await visit(page.href)).searchParams;

  const fields = redemption(codeFrom(answer, attempt), attempt);
  return requestTokens(fetch, attempt.issuer, attempt.client, fields);
}

function question(attempt: Attempt): Record<string, string> {
  // #region TODO 9: Return the query parameters of the authorization request.
  // They are `response_type` ("code"), `client_id`, `redirect_uri`, `state`, `resource`, and
  // `scope` if there are any scopes, separated by spaces. PKCE adds `code_challenge_method`
  // ("S256") and `code_challenge`, which is the verifier's SHA-256 in base64url. No secret goes
  // through the browser.
  return {
    response_type: "code",
    client_id: attempt.client.client_id,
    redirect_uri: attempt.redirectUri,
    state: attempt.state,
    resource: attempt.resource,
    code_challenge_method: "S256",
    code_challenge: createHash("sha256").update(attempt.verifier).digest("base64url"),
    ...(attempt.scopes.length > 0 && { scope: attempt.scopes.join(" ") }),
  };
  // #endregion
}

function codeFrom(answer: URLSearchParams, { state, issuer }: Attempt): string {
  // #region TODO 10: Return the answer's `code`, if the answer belongs to this attempt.
  // It must have this attempt's `state`, and its `iss` must pass `checkAnswerer`. If it has no
  // code, throw an Error that names its `error`. But never show text from an answer that may be
  // forged.
  if (answer.get("state") !== state) throw new Error("The answer is to a different sign-in");
  checkAnswerer(answer.get("iss"), issuer);
  const code = answer.get("code");
  if (!code) throw new Error(`The sign-in was refused: ${JSON.stringify(answer.get("error"))}`);
  return code;
  // #endregion
}

function redemption(code: string, attempt: Attempt): Record<string, string> {
  // #region TODO 10: Return the fields of the token request.
  // `grant_type` "authorization_code", `code`, `code_verifier`, and once more `redirect_uri` and
  // `resource`. `requestTokens` adds who the client is.
  return {
    grant_type: "authorization_code",
    code,
    code_verifier: attempt.verifier,
    redirect_uri: attempt.redirectUri,
    resource: attempt.resource,
  };
  // #endregion
}

/**
 * A malicious issuer can redirect the user to an honest one, so that you send it that one's code.
 */
function checkAnswerer(iss: string | null, issuer: IssuerMetadata): void {
  // #region TODO 10: Throw if the answer may have come from another issuer.
  // An `iss` that is present must be exactly this issuer. It may be absent only if the issuer has
  // not promised it, with `authorization_response_iss_parameter_supported`.
  const promised = issuer.authorization_response_iss_parameter_supported;
  if (iss === null ? promised : iss !== issuer.issuer) {
    throw new Error(`The answer did not come from ${issuer.issuer}`);
  }
  // #endregion
}

function secret(): string {
  return randomBytes(32).toString("base64url");
}
