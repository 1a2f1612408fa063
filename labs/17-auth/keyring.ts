// Given: keeps each server's token, in memory only, and runs your steps in order to get one.

import type { Fetch } from "../13-http/fetching.ts";
import { scopesToAsk, scopesToAskAgain } from "./auth-asking.ts";
import { discover } from "./auth-discovery.ts";
import { Identities } from "./auth-identity.ts";
import { type Application, signIn } from "./auth-sign-in.ts";
import type { Challenge } from "./challenge.ts";
import { type AuthOptions, requestTokens, type Tokens } from "./oauth.ts";

interface Grant extends Application {
  tokens: Tokens;
}

export class Keyring {
  private readonly fetch: Fetch;
  private readonly options: AuthOptions;
  private readonly identities: Identities;
  /** By the server's URL, so that a token goes to no server but its own. */
  private readonly grants = new Map<string, Grant>();
  private readonly underWay = new Map<string, Promise<unknown>>();

  constructor(fetch: Fetch, options: AuthOptions) {
    this.fetch = fetch;
    this.options = options;
    this.identities = new Identities(fetch, options);
  }

  token(url: string): string | undefined {
    return this.grants.get(url)?.tokens.access_token;
  }

  /**
   * Replaces the token that was `refused` (undefined if none was sent). Requests that are refused
   * at the same time share one sign-in.
   */
  async renew(url: string, challenge: Challenge, refused: string | undefined): Promise<void> {
    if (!this.underWay.has(url) && this.token(url) === refused) {
      const renewal = this.obtain(url, challenge)
        .then((grant) => this.grants.set(url, grant))
        .finally(() => this.underWay.delete(url));
      this.underWay.set(url, renewal);
    }
    await this.underWay.get(url);
  }

  private async obtain(url: string, challenge: Challenge): Promise<Grant> {
    // Discover again each time: the server may have moved to another issuer.
    const { server, issuer } = await discover(this.fetch, url, challenge);
    const client = await this.identities.at(issuer);
    const held = this.grants.get(url);
    const earlier = held?.issuer.issuer === issuer.issuer ? held : undefined;
    const wanted = scopesToAsk(challenge, server);
    const scopes = earlier ? scopesToAskAgain(earlier.scopes, wanted) : wanted;
    const application = { issuer, client, resource: server.resource, scopes };

    if (earlier && scopes.every((scope) => earlier.scopes.includes(scope))) {
      if (challenge.error === "insufficient_scope") {
        throw new Error(`${url} wants scopes that were asked for already, and not granted`);
      }
      const tokens = await this.refresh(earlier);
      if (tokens) return { ...earlier, tokens };
    }
    return { ...application, tokens: await signIn(this.fetch, application, this.options) };
  }

  /** New tokens without asking the user, if the issuer will give them. */
  private async refresh({ issuer, client, resource, tokens }: Grant): Promise<Tokens | undefined> {
    const { refresh_token } = tokens;
    if (!refresh_token) return undefined;
    const fields = { grant_type: "refresh_token", refresh_token, resource };
    return requestTokens(this.fetch, issuer, client, fields).then(
      (fresh) => ({ ...fresh, refresh_token: fresh.refresh_token ?? refresh_token }),
      () => undefined,
    );
  }
}
