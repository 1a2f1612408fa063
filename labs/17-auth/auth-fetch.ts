import type { Fetch } from "../13-http/fetching.ts";
import { callsForStepUp } from "./auth-asking.ts";
import { parseChallenge } from "./challenge.ts";
import { Keyring } from "./keyring.ts";
import type { AuthOptions } from "./oauth.ts";

/** How many new tokens one request may cost. Each may put a consent page before the user. */
const MAX_RENEWALS = 3;

/** Wraps a Fetch: signs in when a server demands it. It serves one user, at many servers. */
export function authorizedFetch(options: AuthOptions): Fetch {
  const plain = options.fetch ?? fetch;
  const keyring = new Keyring(plain, options);

  const authorized: Fetch = async (url, init) => {
    // TODO 6: Send the request with `plain`. On a 401, `keyring.renew` and send it again.
    // Whenever `keyring.token(url)` has a token, send it as `Authorization: Bearer <token>`, beside
    // the caller's own headers, which may come in any form that `new Headers` takes.
    // `parseChallenge` reads the reply's WWW-Authenticate header.
    // Return any other reply as it is, and a refusal too once MAX_RENEWALS are spent.
    // From TODO 11 on: a 403 is renewed too, if its challenge `callsForStepUp`.
    throw new Error("TODO 6");
  };
  authorized.tokenFor = (url) => keyring.token(url);
  return authorized;
}
