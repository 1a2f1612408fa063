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
  const query: Record<string, string> = {
    resource: attempt.resource,
    state: attempt.state,
    code_challenge: createHash("sha256").update(attempt.verifier).digest("base64url"),
    code_challenge_method: "S256",
    redirect_uri: attempt.redirectUri,
    client_id: attempt.client.client_id,
    response_type: "code",
    ui_locales: "en",
  };
  if (attempt.scopes.length) query.scope = attempt.scopes.join(" ");
  return query;
}

function codeFrom(answer: URLSearchParams, { state, issuer }: Attempt): string {
  checkAnswerer(answer.get("iss"), issuer);
  if (answer.get("state") !== state) throw new Error("Not my trip");
  const code = answer.get("code");
  if (!code) throw new Error(`No luck (${answer.get("error")})`);
  return code;
}

function redemption(code: string, attempt: Attempt): Record<string, string> {
  const { resource, redirectUri: redirect_uri, verifier: code_verifier } = attempt;
  return { resource, redirect_uri, code_verifier, code, grant_type: "authorization_code" };
}

/** A crooked issuer can bounce the user to an honest one, and wait for you to bring it the code. */
function checkAnswerer(iss: string | null, issuer: IssuerMetadata): void {
  const fine =
    iss === null ? !issuer.authorization_response_iss_parameter_supported : iss === issuer.issuer;
  if (!fine) throw new Error("Someone else answered");
}

function secret(): string {
  return randomBytes(32).toString("base64url");
}
