import type { Fetch } from "../13-http/fetching.ts";
import { type AuthOptions, type Credentials, type IssuerMetadata, register } from "./oauth.ts";

/** Who this client is, at each authorization server that it meets. */
export class Identities {
  private readonly fetch: Fetch;
  private readonly options: AuthOptions;
  /** The credentials from earlier registrations. */
  private readonly registered = new Map<string, Credentials>();

  constructor(fetch: Fetch, options: AuthOptions) {
    this.fetch = fetch;
    this.options = options;
  }

  async at(issuer: IssuerMetadata): Promise<Credentials> {
    // #region TODO 8: Return this client's credentials for this issuer.
    // The best are those that this same issuer has already given: `preregistered` in the options,
    // or `this.registered`. Next is `clientMetadataUrl` as the `client_id`, if the issuer supports
    // such documents. The last choice is to `register`, only once for each issuer. Credentials
    // never go to another issuer, even if the server has moved there.
    const { preregistered, clientMetadataUrl } = this.options;
    const known = preregistered?.get(issuer.issuer) ?? this.registered.get(issuer.issuer);
    if (known) return known;
    if (clientMetadataUrl && issuer.client_id_metadata_document_supported) {
      return { client_id: clientMetadataUrl };
    }
    const credentials = await register(this.fetch, issuer, this.options);
    this.registered.set(issuer.issuer, credentials);
    return credentials;
    // #endregion
  }
}
