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
  // #region TODO A5: Return an Accept that serves each message in the era that it belongs to.
  // Each client has one connection of each era, until its own connection is closed. A message
  // belongs to the modern era if it `claimsModern`, and otherwise to the legacy era. Its method and
  // earlier messages do not matter. Both eras need the `extras`.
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
  // #region TODO A8: Return an endpoint that gives each exchange to the endpoint of its era.
  // An exchange is modern if its VERSION_HEADER is one of MODERN_VERSIONS, or if it is a POST whose
  // message `claimsModern`. This holds for every JSON-RPC method, `initialize` too.
  return async (exchange) => {
    const isModern =
      MODERN_VERSIONS.includes(exchange.header(VERSION_HEADER) ?? "") ||
      (exchange.request.method === "POST" && claimsModern(await exchange.message()));
    return isModern ? modern(exchange) : legacy(exchange);
  };
  // #endregion
}
