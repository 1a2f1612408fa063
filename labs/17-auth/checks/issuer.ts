// A scripted authorization server. It records what it is asked, and the checks judge that.

import { createHash } from "node:crypto";
import type { Tester } from "../../../grader/author.ts";

export type Fields = Record<string, string | undefined>;

/** How far a sign-in gets. An early stop lets a check pass before the later TODOs are written. */
export type Stop = "metadata" | "consent" | "never";

export class Issuer {
  readonly url: string;
  /** Where its metadata lies. */
  metadataUrl: string;
  metadata: Record<string, unknown>;
  stopAt: Stop = "never";
  /** Changes to the query that it sends the browser back with. */
  changes: Fields = {};
  /** The body of each registration request. */
  readonly registrations: string[] = [];
  /** The query of each authorization request. */
  readonly authorizations: Fields[] = [];
  /** The form of each token request. */
  readonly tokenRequests: Fields[] = [];
  /** The client ids, codes and tokens that it has given out. A token maps to its scopes. */
  readonly clients: string[] = [];
  readonly codes = new Map<string, Fields>();
  readonly tokens = new Map<string, string[]>();
  private readonly t: Tester;

  constructor(t: Tester, path = "") {
    const origin = `https://${t.random.plainName()}.test`;
    this.t = t;
    this.url = origin + path;
    this.metadataUrl = `${origin}/.well-known/oauth-authorization-server${path.replace(/\/$/, "")}`;
    this.metadata = {
      issuer: this.url,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      code_challenge_methods_supported: ["plain", "S256"],
      token_endpoint_auth_methods_supported: ["none"],
      authorization_response_iss_parameter_supported: true,
    };
  }

  /** The status and body for a request, if it is addressed to this issuer. */
  answer(url: string, body: string): [number, object] | undefined {
    if (url === this.metadataUrl && this.stopAt !== "metadata") return [200, this.metadata];
    if (url === this.metadata.registration_endpoint) return this.register(body);
    if (url === this.metadata.token_endpoint) return this.redeem(body);
  }

  /** The user's trip through the browser. Returns where it ends. */
  consent(page: URL, redirectUri: string): string {
    const query = Object.fromEntries(page.searchParams);
    this.authorizations.push(query);
    if (this.stopAt === "consent") throw new Error("The user closed the window");
    const code = this.t.random.name();
    this.codes.set(code, query);
    const fields = { code, state: query.state, iss: this.url, ...this.changes };
    const answer = new URLSearchParams();
    for (const [name, value] of Object.entries(fields))
      if (value !== undefined) answer.set(name, value);
    return `${redirectUri}?${answer}`;
  }

  private register(body: string): [number, object] {
    this.registrations.push(body);
    this.clients.push(this.t.random.name());
    return [201, { client_id: this.clients.at(-1) }];
  }

  private redeem(body: string): [number, object] {
    const form = Object.fromEntries(new URLSearchParams(body));
    this.tokenRequests.push(form);
    const query = this.codes.get(form.code ?? "");
    const proof = createHash("sha256").update(form.code_verifier ?? "");
    if (query?.code_challenge !== proof.digest("base64url")) {
      const error_description = "No such code, or the verifier does not fit the challenge";
      return [400, { error: "invalid_grant", error_description }];
    }
    const access_token = this.t.random.name();
    this.tokens.set(access_token, query.scope?.split(" ") ?? []);
    return [200, { access_token, token_type: "Bearer", expires_in: 600 }];
  }
}
