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
    // #region TODO 6: Send the request with this server's token, and get a new one after a 401.
    // `plain` sends, and `keyring` has and renews tokens. If there is a token, it is sent as
    // `Authorization: Bearer <token>`. The rest of `init` is kept, and its headers may have any
    // form that `fetch` accepts. `parseChallenge` reads WWW-Authenticate.
    // After a renewal, the request is sent again. Any other reply is returned as it is, and so is a
    // refusal after MAX_RENEWALS renewals for this request.
    // From TODO 11 on: a 403 leads to a renewal too, if its challenge `callsForStepUp`.
    for (let renewals = 0; ; renewals++) {
      const token = keyring.token(url);
      const headers = new Headers(init?.headers);
      if (token) headers.set("Authorization", `Bearer ${token}`);
      const reply = await plain(url, { ...init, headers });

      const challenge = parseChallenge(reply.headers.get("www-authenticate"));
      const curable = reply.status === 401 || (reply.status === 403 && callsForStepUp(challenge));
      if (!curable || renewals === MAX_RENEWALS) return reply;
      await reply.body?.cancel();
      await keyring.renew(url, challenge, token);
    }
    // #endregion
  };
  authorized.tokenFor = (url) => keyring.token(url);
  return authorized;
}
