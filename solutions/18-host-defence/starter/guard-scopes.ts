import { type AuthProvider, extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import type { ServerPolicy } from "./trust.ts";

/** Takes the user through OAuth for one server (lab 17), and returns a token with these scopes. */
export type SignIn = (scopes: string[]) => Promise<string>;

/** The `authProvider` of one server's HTTP transport. The server receives the token. */
export function scopedAuth(policy: ServerPolicy, signIn: SignIn): AuthProvider {
  let token: string | undefined;
  return {
    token: async () => token,
    async onUnauthorized({ response }) {
      // TODO 7: Sign in with only those demanded scopes that are in `policy.scopes`.
      // A challenge that names no scope demands all of the policy's. A new token must also have the
      // scopes of the tokens that were granted earlier. If there is no scope to ask for, throw
      // instead: an authorization server may answer an empty request with its default scopes, which
      // can be anything.
      const demanded = extractWWWAuthenticateParams(response).scope?.split(" ") ?? [];
      token = await signIn(demanded);
    },
  };
}
