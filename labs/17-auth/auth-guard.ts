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
    // TODO 1: Return the metadata that tells a client where to get a token for this server.
    // The brief shows its fields, and `this.protection` has the values. A client may ask for every
    // scope that is listed, so list only those that all requests need.
    throw new Error("TODO 1");
  }

  async admit(exchange: Exchange): Promise<void> {
    // TODO 4: Let only a known and authorized caller reach `this.endpoint`.
    // This holds for every exchange, whatever its method, and even in a session. The three methods
    // below do the work. The endpoint's own refusals must still reach the client.
    throw new Error("TODO 4");
  }

  private async authenticate({ header }: Exchange): Promise<Caller> {
    // TODO 4: Return the caller whose valid token is in `Authorization: Bearer <token>`.
    // "Bearer" may be in any letter case. A token anywhere else, such as in the URL, does not
    // count. Otherwise throw `this.challenge` with 401 and the scopes that every request needs. If
    // there was a token and `verifyToken` refused it, the challenge also has the error
    // "invalid_token".
    throw new Error("TODO 4");
  }

  private async authorize(caller: Caller, exchange: Exchange): Promise<void> {
    // TODO 4: Refuse with 403 unless the caller holds every scope that this exchange needs.
    // Only a POST has a message. The challenge has the error "insufficient_scope", and its `scope`
    // names all the scopes that are needed, so that one more sign-in is enough.
    throw new Error("TODO 4");
  }

  private introduce(caller: Caller, exchange: Exchange): void {
    // TODO 4: Tell the endpoint who is asking, and keep the token from it.
    // Handlers find `caller` among the exchange's `extras`. Lab 13 ties a session to the exchange's
    // `user`, which is the caller's subject. The request's headers no longer have `authorization`:
    // a handler that calls another API needs a credential of its own, never the client's.
    throw new Error("TODO 4");
  }

  /** A refusal that tells the client where to start: at this server's metadata. */
  private challenge(status: number, challenge: Challenge): Refusal {
    return new Refusal(status, challenge.error ?? "A token is required", {
      "WWW-Authenticate": formatChallenge({ ...challenge, resource_metadata: this.metadataUrl }),
    });
  }
}
