import { type AuthProvider, extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import type { ServerPolicy } from "./trust.ts";

/** Takes the user through OAuth for one server (lab 17), and returns a token with these scopes. */
export type SignIn = (scopes: string[]) => Promise<string>;

/** The `authProvider` of one server's HTTP transport. A token is a key that the server gets to hold. */
export function scopedAuth(policy: ServerPolicy, signIn: SignIn): AuthProvider {
  let token: string | undefined;
  return {
    token: async () => token,
    async onUnauthorized({ response }) {
      // TODO 7: Sign in with only those demanded scopes that are in `policy.scopes`.
      // A challenge that names no scope demands all of the policy's. Keep the scopes of earlier
      // tokens, or the new one could do less than the old. If that leaves none, throw:
      // asked for no scope, an authorization server may grant its default, which can be anything.
      const demanded = extractWWWAuthenticateParams(response).scope?.split(" ") ?? [];
      token = await signIn(demanded);
    },
  };
}
