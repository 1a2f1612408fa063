import type { Accept } from "../02-server/seams.ts";
import type { Endpoint } from "../13-http/exchange.ts";
import { VERSION_HEADER } from "./mirror.ts";
import { claimsModern, MODERN_VERSIONS } from "./modern.ts";

/** One server in two forms: with the handshake, and without. */
export interface Eras<T> {
  legacy: T;
  modern: T;
}

/** Serves both eras on one pipe. */
export function bothEras(eras: Eras<Accept>): Accept {
  return (send) => {
    const fresh = eras.modern(send);
    const old = eras.legacy(send);
    return {
      close() {
        for (const one of [fresh, old]) one.close();
      },
      handle: async (message, extras) =>
        (claimsModern(message) ? fresh : old).handle(message, extras),
    };
  };
}

/** Serves both eras at one URL. */
export function bothErasEndpoint({ legacy, modern }: Eras<Endpoint>): Endpoint {
  return async (exchange) => {
    if (MODERN_VERSIONS.includes(exchange.header(VERSION_HEADER) ?? "")) return modern(exchange);
    if (exchange.request.method !== "POST") return legacy(exchange);
    return claimsModern(await exchange.message()) ? modern(exchange) : legacy(exchange);
  };
}
