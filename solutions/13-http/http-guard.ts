import type { IncomingHttpHeaders } from "node:http";
import { Refusal } from "./exchange.ts";

export const LOOPBACK_NAMES: readonly string[] = ["localhost", "127.0.0.1", "[::1]"];

/**
 * Keeps web pages out. Any page can make a browser send a request to 127.0.0.1, and a page whose
 * domain has been re-pointed there (DNS rebinding) can read the answer too.
 */
export function checkSender(headers: IncomingHttpHeaders, allowed: readonly string[]): void {
  // #region TODO 1: Throw a Refusal (403) unless `host` and `origin` both name an allowed host.
  // Compare whole host names, whatever the port or case: `localhost.evil.example` is foreign.
  // No Origin is fine, since only browsers send one. An Origin that is no URL ("null") is not.

  // An Origin that equals the Host proves nothing: after rebinding, both name the attacker.
  const { host, origin } = headers;
  if (!host || !isAllowed(`http://${host}`)) throw new Refusal(403, "Host not allowed");
  if (origin !== undefined && !isAllowed(origin)) throw new Refusal(403, "Origin not allowed");

  function isAllowed(url: string): boolean {
    return URL.canParse(url) && allowed.includes(new URL(url).hostname);
  }
  // #endregion
}
