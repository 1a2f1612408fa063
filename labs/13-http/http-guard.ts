import type { IncomingHttpHeaders } from "node:http";
import { Refusal } from "./exchange.ts";

export const LOOPBACK_NAMES: readonly string[] = ["localhost", "127.0.0.1", "[::1]"];

/**
 * Keeps web pages out. Any page can make a browser send a request to 127.0.0.1, and a page whose
 * domain has been re-pointed there (DNS rebinding) can read the answer too.
 */
export function checkSender(headers: IncomingHttpHeaders, allowed: readonly string[]): void {
  // TODO 1: Throw a Refusal (403) unless `host` and `origin` both name an allowed host.
  // Compare whole host names, whatever the port or case: `localhost.evil.example` is foreign.
  // No Origin is fine, since only browsers send one. An Origin that is no URL ("null") is not.
  throw new Error("TODO 1");
}
