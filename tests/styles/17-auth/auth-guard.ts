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

/** Puts a guard before an endpoint of either era, and publishes where to get a token for it. */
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
    return {
      scopes_supported: [...this.protection.scopes],
      bearer_methods_supported: ["header"],
      resource_name: "Notes",
      authorization_servers: [this.protection.issuer],
      resource: this.protection.resource,
    };
  }

  async admit(exchange: Exchange): Promise<void> {
    const caller = await this.authenticate(exchange);
    await this.authorize(caller, exchange);
    this.introduce(caller, exchange);
    await this.endpoint(exchange);
  }

  private async authenticate({ header }: Exchange): Promise<Caller> {
    const scope = this.protection.scopes.join(" ");
    const [scheme, token] = (header("authorization") ?? "").split(/ +/);
    if (scheme?.toLowerCase() !== "bearer" || !token) throw this.challenge(401, { scope });
    const caller = await verifyToken(token, this.protection);
    if (caller) return caller;
    throw this.challenge(401, { scope, error: "invalid_token" });
  }

  private async authorize(caller: Caller, exchange: Exchange): Promise<void> {
    const message = exchange.request.method === "POST" ? await exchange.message() : undefined;
    const needed = scopesNeeded(message, this.protection);
    const held = scopesHeld(caller.scopes, this.protection);
    if (needed.some((scope) => !held.has(scope))) {
      throw this.challenge(403, {
        scope: needed.toReversed().join(" "),
        error: "insufficient_scope",
      });
    }
  }

  private introduce(caller: Caller, exchange: Exchange): void {
    exchange.extras = { ...exchange.extras, caller };
    exchange.user = caller.subject;
    delete exchange.request.headers.authorization;
  }

  /** A refusal that tells the client where to start: at this server's metadata. */
  private challenge(status: number, challenge: Challenge): Refusal {
    return new Refusal(status, challenge.error ?? "A token is required", {
      "WWW-Authenticate": formatChallenge({ ...challenge, resource_metadata: this.metadataUrl }),
    });
  }
}
