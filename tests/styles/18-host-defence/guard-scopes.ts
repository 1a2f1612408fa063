import { type AuthProvider, extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import type { ServerPolicy } from "./trust.ts";

/** Takes the user through OAuth for one server (lab 17), and returns a token with these scopes. */
export type SignIn = (scopes: string[]) => Promise<string>;

/** The `authProvider` of one server's HTTP transport. A token is a key that the server gets to hold. */
export function scopedAuth(policy: ServerPolicy, signIn: SignIn): AuthProvider {
  let held: string[] = [];
  let token: string | undefined;
  return {
    token: async () => token,
    async onUnauthorized({ response }) {
      const demanded: string[] | null | undefined =
        extractWWWAuthenticateParams(response).scope?.match(/\S+/g);
      const scopes = (policy.scopes ?? [])
        .filter((s) => !demanded || demanded.includes(s) || held.includes(s))
        .sort();
      if (!scopes.length) throw new Error("nothing that we may ask for");
      token = await signIn(scopes);
      held = scopes;
    },
  };
}
