import type { Fetch } from "../13-http/fetching.ts";
import { callsForStepUp } from "./auth-asking.ts";
import { parseChallenge } from "./challenge.ts";
import { Keyring } from "./keyring.ts";
import type { AuthOptions } from "./oauth.ts";

/** How many new tokens one request may cost. Each may put a consent page before the user. */
const MAX_RENEWALS = 3;

/** A Fetch that signs in when a server demands it. It serves one user, at any number of servers. */
export function authorizedFetch(options: AuthOptions): Fetch {
  const plain = options.fetch ?? fetch;
  const keyring = new Keyring(plain, options);

  return async (url, init) => {
    let left = MAX_RENEWALS;
    while (true) {
      const token = keyring.token(url);
      const headers = new Headers(init?.headers);
      if (token) headers.set("authorization", `Bearer ${token}`);
      const reply = await plain(url, { ...init, headers });
      const challenge = parseChallenge(reply.headers.get("WWW-Authenticate"));
      const curable = reply.status === 401 || (reply.status === 403 && callsForStepUp(challenge));
      if (!curable || left-- === 0) return reply;
      await keyring.renew(url, challenge, token);
    }
  };
}
