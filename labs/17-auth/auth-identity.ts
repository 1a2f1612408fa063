import type { Fetch } from "../13-http/fetching.ts";
import { type AuthOptions, type Credentials, type IssuerMetadata, register } from "./oauth.ts";

/** Who this client is, at each authorization server that it meets. */
export class Identities {
  private readonly fetch: Fetch;
  private readonly options: AuthOptions;
  /** What registering has yielded so far. */
  private readonly registered = new Map<string, Credentials>();

  constructor(fetch: Fetch, options: AuthOptions) {
    this.fetch = fetch;
    this.options = options;
  }

  async at(issuer: IssuerMetadata): Promise<Credentials> {
    // TODO 8: Take the first of these that is to be had:
    //  1. What `this.options.preregistered` or `this.registered` holds for this very issuer.
    //     Credentials never travel to another one, even if the server has moved there.
    //  2. `clientMetadataUrl` as the `client_id`, if the issuer says that it supports that.
    //  3. What `register` yields. Keep it in `this.registered`.
    throw new Error("TODO 8");
  }
}
