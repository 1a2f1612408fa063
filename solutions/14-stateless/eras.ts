import type { Accept } from "../02-server/seams.ts";
import type { Endpoint } from "../13-http/exchange.ts";
import { VERSION_HEADER } from "./mirror.ts";
import { claimsModern, MODERN_VERSIONS } from "./modern.ts";

/** One server in two forms: with the handshake, and without. */
export interface Eras<T> {
  legacy: T;
  modern: T;
}

/** Wraps an Accept of each era: serves both on one pipe. */
export function bothEras(eras: Eras<Accept>): Accept {
  // #region TODO A5: For each client, open one connection of each era, and return one that routes.
  // A message that `claimsModern` goes to the modern one, whatever its method and whatever came
  // before it. Every other message goes to the legacy one. Pass `extras` on. `close` closes both.
  return (send) => {
    const legacy = eras.legacy(send);
    const modern = eras.modern(send);
    return {
      handle: (message, extras) =>
        (claimsModern(message) ? modern : legacy).handle(message, extras),
      close() {
        legacy.close();
        modern.close();
      },
    };
  };
  // #endregion
}

/** Wraps an Endpoint of each era: serves both at one URL. */
export function bothErasEndpoint({ legacy, modern }: Eras<Endpoint>): Endpoint {
  // #region TODO A8: Return an endpoint that hands each exchange to one of the two.
  // It is modern if VERSION_HEADER names one of MODERN_VERSIONS, or if it is a POST whose message
  // `claimsModern`. The method has no say: `initialize` with either sign is a modern request.
  return async (exchange) => {
    const isModern =
      MODERN_VERSIONS.includes(exchange.header(VERSION_HEADER) ?? "") ||
      (exchange.request.method === "POST" && claimsModern(await exchange.message()));
    return isModern ? modern(exchange) : legacy(exchange);
  };
  // #endregion
}
