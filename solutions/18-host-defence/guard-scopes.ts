import { type AuthProvider, extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import type { ServerPolicy } from "./trust.ts";

/** Takes the user through OAuth for one server (lab 17), and returns a token with these scopes. */
export type SignIn = (scopes: string[]) => Promise<string>;

/** The `authProvider` of one server's HTTP transport. The server receives the token. */
export function scopedAuth(policy: ServerPolicy, signIn: SignIn): AuthProvider {
  const needed = policy.scopes ?? [];
  let granted: string[] = [];
  let token: string | undefined;
  return {
    token: async () => token,
    async onUnauthorized({ response }) {
      const demanded = extractWWWAuthenticateParams(response).scope?.split(" ") ?? needed;
      const scopes = needed.filter((scope) => demanded.includes(scope) || granted.includes(scope));
      // Asked for no scope, an authorization server may grant its default, which can be anything.
      if (scopes.length === 0) throw new Error("The server wants no scope that its policy allows");
      token = await signIn(scopes);
      granted = scopes;
    },
  };
}
