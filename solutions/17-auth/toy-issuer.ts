// Given, for the demo only: an authorization server that signs everyone in as "ada" without asking.

import { createHash, randomUUID } from "node:crypto";
import { json, text } from "node:stream/consumers";
import { generateKeyPair, SignJWT } from "jose";
import { type Exchange, Refusal, type Routes, writeJson } from "../13-http/exchange.ts";

export async function toyIssuer(issuer: string) {
  const { privateKey, publicKey } = await generateKeyPair("ES256");
  /** Code to the authorization request that it answered. */
  const granted = new Map<string, URLSearchParams>();

  async function token({ request, response }: Exchange): Promise<void> {
    const form = new URLSearchParams(await text(request));
    const asked = granted.get(form.get("code") ?? "");
    granted.delete(form.get("code") ?? "");
    const proof = createHash("sha256").update(form.get("code_verifier") ?? "");
    if (asked?.get("code_challenge") !== proof.digest("base64url")) {
      return writeJson(response, 400, { error: "invalid_grant" });
    }
    const claims = {
      iss: issuer,
      sub: "ada",
      aud: asked.get("resource") ?? "",
      scope: asked.get("scope"),
    };
    const jwt = new SignJWT(claims).setProtectedHeader({ alg: "ES256" }).setExpirationTime("10m");
    writeJson(response, 200, { access_token: await jwt.sign(privateKey), token_type: "Bearer" });
  }

  async function authorize({ request, response }: Exchange): Promise<void> {
    const asked = new URL(request.url ?? "", issuer).searchParams;
    const back = asked.get("redirect_uri") ?? "";
    if (!/^http:\/\/(localhost|127\.0\.0\.1)(:\d+)?\/[^?#]*$/.test(back)) {
      throw new Refusal(400, "This toy redirects to loopback only");
    }
    const code = randomUUID();
    granted.set(code, asked);
    const answer = new URLSearchParams({ code, state: asked.get("state") ?? "", iss: issuer });
    response.writeHead(302, { Location: `${back}?${answer}` }).end();
  }

  const routes: Routes = {
    "/.well-known/oauth-authorization-server": async ({ response }) =>
      writeJson(response, 200, {
        issuer,
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        registration_endpoint: `${issuer}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
        token_endpoint_auth_methods_supported: ["none"],
        authorization_response_iss_parameter_supported: true,
      }),
    "/register": async ({ request, response }) =>
      writeJson(response, 201, { ...Object(await json(request)), client_id: randomUUID() }),
    "/authorize": authorize,
    "/token": token,
  };
  return { routes, keys: () => publicKey };
}
