import type { JsonObject } from "../01-json-rpc/messages.ts";
import {
  type Endpoint,
  type Exchange,
  Refusal,
  type Routes,
  writeJson,
} from "../13-http/exchange.ts";
import { scopesHeld, scopesNeeded } from "./auth-scopes.ts";
import { verifyToken } from "./auth-token.ts";
import type { Caller, Protection } from "./caller.ts";
import { type Challenge, formatChallenge } from "./challenge.ts";
import { wellKnown } from "./well-known.ts";

/** Wraps an Endpoint of either era in a guard, and publishes where to get a token for it. */
export function protect(endpoint: Endpoint, protection: Protection): Routes {
  const guard = new Guard(endpoint, protection);
  return {
    [new URL(protection.resource).pathname]: (exchange) => guard.admit(exchange),
    [new URL(guard.metadataUrl).pathname]: async ({ response }) =>
      writeJson(response, 200, guard.metadata()),
  };
}

class Guard {
  readonly metadataUrl: string;
  private readonly endpoint: Endpoint;
  private readonly protection: Protection;

  constructor(endpoint: Endpoint, protection: Protection) {
    this.endpoint = endpoint;
    this.protection = protection;
    this.metadataUrl = wellKnown("oauth-protected-resource", protection.resource);
  }

  metadata(): JsonObject {
    // #region TODO 1: Return the metadata that tells a client where to get a token for this server.
    // The brief shows its fields, and `this.protection` has the values. A client may ask for every
    // scope that is listed, so list only those that all requests need.
    const { resource, issuer, scopes } = this.protection;
    return { resource, authorization_servers: [issuer], scopes_supported: scopes };
    // #endregion
  }

  async admit(exchange: Exchange): Promise<void> {
    // #region TODO 4: Let only a known and authorized caller reach `this.endpoint`.
    // This holds for every exchange, whatever its method, and even in a session. The three methods
    // below do the work. The endpoint's own refusals must still reach the client.
    const caller = await this.authenticate(exchange);
    await this.authorize(caller, exchange);
    this.introduce(caller, exchange);
    return this.endpoint(exchange);
    // #endregion
  }

  private async authenticate({ header }: Exchange): Promise<Caller> {
    // #region TODO 4: Return the caller whose valid token is in `Authorization: Bearer <token>`.
    // "Bearer" may be in any letter case. A token anywhere else, such as in the URL, does not
    // count. Otherwise throw `this.challenge` with 401 and the scopes that every request needs. If
    // there was a token and `verifyToken` refused it, the challenge also has the error
    // "invalid_token".
    const scope = this.protection.scopes.join(" ");
    const token = header("authorization")?.match(/^Bearer +(.+)$/i)?.[1];
    if (!token) throw this.challenge(401, { scope });
    const caller = await verifyToken(token, this.protection);
    if (!caller) throw this.challenge(401, { scope, error: "invalid_token" });
    return caller;
    // #endregion
  }

  private async authorize(caller: Caller, exchange: Exchange): Promise<void> {
    // #region TODO 4: Refuse with 403 unless the caller holds every scope that this exchange needs.
    // Only a POST has a message. The challenge has the error "insufficient_scope", and its `scope`
    // names all the scopes that are needed, so that one more sign-in is enough.
    const message = exchange.request.method === "POST" ? await exchange.message() : undefined;
    const needed = scopesNeeded(message, this.protection);
    const held = scopesHeld(caller.scopes, this.protection);
    if (needed.every((scope) => held.has(scope))) return;
    throw this.challenge(403, { error: "insufficient_scope", scope: needed.join(" ") });
    // #endregion
  }

  private introduce(caller: Caller, exchange: Exchange): void {
    // #region TODO 4: Tell the endpoint who is asking, and keep the token from it.
    // Handlers find `caller` among the exchange's `extras`. Lab 13 ties a session to the exchange's
    // `user`, which is the caller's subject. The request's headers no longer have `authorization`:
    // a handler that calls another API needs a credential of its own, never the client's.
    exchange.extras = { ...exchange.extras, caller };
    exchange.user = caller.subject;
    delete exchange.request.headers.authorization;
    // #endregion
  }

  /** A refusal that tells the client where to start: at this server's metadata. */
  private challenge(status: number, challenge: Challenge): Refusal {
    return new Refusal(status, challenge.error ?? "A token is required", {
      "WWW-Authenticate": formatChallenge({ ...challenge, resource_metadata: this.metadataUrl }),
    });
  }
}
