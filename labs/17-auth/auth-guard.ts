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
    // TODO 1: Describe this server: `resource`, `authorization_servers`, `scopes_supported`.
    // The last two are arrays. A client may ask for every scope listed, so list only those that
    // all requests need, and leave the tools' own for when they are called.
    throw new Error("TODO 1");
  }

  async admit(exchange: Exchange): Promise<void> {
    // TODO 4: Hand the exchange to `this.endpoint`, after the three steps below, in order.
    // That goes for every exchange, whatever its method, and even if it belongs to a session.
    throw new Error("TODO 4");
  }

  private async authenticate({ header }: Exchange): Promise<Caller> {
    // TODO 4: Take the token from `Authorization: Bearer <token>`, and `verifyToken` it.
    // "Bearer" may be in any case. A token anywhere else, such as in the URL, does not count.
    // With no token, throw `this.challenge` with 401 and the scopes that every request needs.
    // With a bad one, throw the same, and add the error "invalid_token".
    throw new Error("TODO 4");
  }

  private async authorize(caller: Caller, exchange: Exchange): Promise<void> {
    // TODO 4: Unless the caller holds every scope needed, throw `this.challenge` with 403.
    // Only a POST has a `message`. The challenge has the error "insufficient_scope", and its
    // `scope` names all that are needed, so that one more sign-in is enough.
    throw new Error("TODO 4");
  }

  private introduce(caller: Caller, exchange: Exchange): void {
    // TODO 4: Say who is asking, and let the token go no further.
    // Add `caller` to the exchange's `extras`, for the handlers. Make the subject its `user`, to
    // which lab 13 ties a session. Delete `authorization` from the request's headers: code behind
    // this guard that calls another API needs a credential of its own, never the client's.
    throw new Error("TODO 4");
  }

  /** A refusal that tells the client where to start: at this server's metadata. */
  private challenge(status: number, challenge: Challenge): Refusal {
    return new Refusal(status, challenge.error ?? "A token is required", {
      "WWW-Authenticate": formatChallenge({ ...challenge, resource_metadata: this.metadataUrl }),
    });
  }
}
