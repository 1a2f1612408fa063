import type { IncomingHttpHeaders } from "node:http";
import { Refusal } from "./exchange.ts";

export const LOOPBACK_NAMES: readonly string[] = ["localhost", "127.0.0.1", "[::1]"];

/**
 * Keeps web pages out. Any page can make a browser send a request to 127.0.0.1, and a page whose
 * domain has been re-pointed there (DNS rebinding) can read the answer too.
 */
export function checkSender(headers: IncomingHttpHeaders, allowed: readonly string[]): void {
  const urls = [`http://${headers.host ?? ""}`];
  if (headers.origin !== undefined) urls.push(headers.origin);
  for (const url of urls) {
    if (!URL.canParse(url) || !allowed.includes(new URL(url).hostname)) {
      throw new Refusal(403, "Strangers stay outside");
    }
  }
}
