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
    const { preregistered, clientMetadataUrl } = this.options;
    const known = preregistered?.get(issuer.issuer) ?? this.registered.get(issuer.issuer);
    if (known) return known;
    if (clientMetadataUrl && issuer.client_id_metadata_document_supported) {
      return { client_id: clientMetadataUrl };
    }
    const fresh = await register(this.fetch, issuer, this.options);
    this.registered.set(issuer.issuer, fresh);
    return fresh;
  }
}
