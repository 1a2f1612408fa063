import { isRequest, type JsonObject, type Message } from "../01-json-rpc/messages.ts";
import {
  type Endpoint,
  type Exchange,
  Refusal,
  type Routes,
  writeJson,
} from "../13-http/exchange.ts";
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
    // #region TODO 1: Describe this server: `resource`, `authorization_servers`, `scopes_supported`.
    // The last two are arrays. A client may ask for every scope listed, so list only those that
    // all requests need, and leave the tools' own for when they are called.
    const { resource, issuer, scopes } = this.protection;
    return { resource, authorization_servers: [issuer], scopes_supported: scopes };
    // #endregion
  }

  async admit(exchange: Exchange): Promise<void> {
    // #region TODO 2: `this.authenticate` every exchange, and only then hand it to `this.endpoint`.
    // From TODO 3 on, `this.introduce` the caller first. From TODO 4 on, `this.authorize` too.
    const caller = await this.authenticate(exchange);
    await this.authorize(caller, exchange);
    this.introduce(caller, exchange);
    return this.endpoint(exchange);
    // #endregion
  }

  private async authenticate({ header }: Exchange): Promise<Caller> {
    // #region TODO 2: Take the token from `Authorization: Bearer <token>`, and `verifyToken` it.
    // "Bearer" may be in any case. A token anywhere else, such as in the URL, does not count.
    // With no token, throw `this.challenge` with 401 and the scopes that every request needs.
    // With a bad one, throw the same, and add the error "invalid_token".
    const scope = this.protection.scopes.join(" ");
    const token = header("authorization")?.match(/^Bearer +(.+)$/i)?.[1];
    if (!token) throw this.challenge(401, { scope });
    const caller = await verifyToken(token, this.protection);
    if (!caller) throw this.challenge(401, { scope, error: "invalid_token" });
    return caller;
    // #endregion
  }

  private introduce(caller: Caller, exchange: Exchange): void {
    // #region TODO 3: Say who is asking, and let the token go no further.
    // Add `caller` to the exchange's `extras` for the handlers, and make the subject its `user`, to
    // which lab 13 ties a session. Delete `authorization` from the request's headers: code behind
    // this guard that calls another API must use a credential of its own, never the client's.
    exchange.extras = { ...exchange.extras, caller };
    exchange.user = caller.subject;
    delete exchange.request.headers.authorization;
    // #endregion
  }

  private async authorize(caller: Caller, exchange: Exchange): Promise<void> {
    // #region TODO 4: Unless the caller holds every scope needed, throw `this.challenge` with 403.
    // Needed are `scopes` and, for a POST, `this.scopesFor` its message. The challenge has the
    // error "insufficient_scope" and names all that are needed, so that one sign-in is enough.
    // From TODO 5 on, the caller holds `this.widen(caller.scopes)`.
    const needed = [...this.protection.scopes];
    if (exchange.request.method === "POST")
      needed.push(...this.scopesFor(await exchange.message()));
    const held = this.widen(caller.scopes);
    if (needed.every((scope) => held.has(scope))) return;
    throw this.challenge(403, { error: "insufficient_scope", scope: needed.join(" ") });
    // #endregion
  }

  private scopesFor(message: Message): readonly string[] {
    // #region TODO 4: A `tools/call` needs the `toolScopes` of the tool that it names. Others: none.
    if (!isRequest(message) || message.method !== "tools/call") return [];
    const name = message.params?.name;
    return (typeof name === "string" && this.protection.toolScopes?.get(name)) || [];
    // #endregion
  }

  private widen(scopes: readonly string[]): Set<string> {
    // #region TODO 5: Add each scope that these imply (`implies`), and those that they imply in turn.
    const held = new Set(scopes);
    // A loop over a Set also visits what is added on the way, and each member only once.
    for (const scope of held) {
      for (const narrower of this.protection.implies?.get(scope) ?? []) held.add(narrower);
    }
    return held;
    // #endregion
  }

  /** A refusal that tells the client where to start: at this server's metadata. */
  private challenge(status: number, challenge: Challenge): Refusal {
    return new Refusal(status, challenge.error ?? "A token is required", {
      "WWW-Authenticate": formatChallenge({ ...challenge, resource_metadata: this.metadataUrl }),
    });
  }
}
