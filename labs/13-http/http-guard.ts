import type { IncomingHttpHeaders } from "node:http";
import { Refusal } from "./exchange.ts";

export const LOOPBACK_NAMES: readonly string[] = ["localhost", "127.0.0.1", "[::1]"];

/**
 * Keeps web pages out. Any page can make a browser send a request to 127.0.0.1, and a page whose
 * domain has been changed to resolve to that address (DNS rebinding) can read the answer too.
 */
export function checkSender(headers: IncomingHttpHeaders, allowed: readonly string[]): void {
  // TODO 1: Refuse a request with 403 unless its Host and its Origin are both allowed.
  // A header is allowed if its host name is in `allowed`, whatever the port or letter case. Only
  // browsers send an Origin, so it may be absent. A Host may not. A value that has no host name is
  // not allowed.
  throw new Error("TODO 1");
}
