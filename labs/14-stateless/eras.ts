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
  // TODO A5: For each client, open one connection of each era, and return one that routes.
  // A message that `claimsModern` goes to the modern one, whatever its method and whatever came
  // before it. Every other message goes to the legacy one. Pass `extras` on. `close` closes both.
  throw new Error("TODO A5");
}

/** Wraps an Endpoint of each era: serves both at one URL. */
export function bothErasEndpoint({ legacy, modern }: Eras<Endpoint>): Endpoint {
  // TODO A8: Return an endpoint that hands each exchange to one of the two.
  // It is modern if VERSION_HEADER names one of MODERN_VERSIONS, or if it is a POST whose message
  // `claimsModern`. The method has no say: `initialize` with either sign is a modern request.
  throw new Error("TODO A8");
}
