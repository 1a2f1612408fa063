// Given: this lab's server parts, put together with those of labs 11 and 13.

import type { Accept, Service } from "../02-server/seams.ts";
import { withCancellation } from "../11-long-calls/cancellation.ts";
import { acceptLongCalls, acceptSessions } from "../11-long-calls/long-calls.ts";
import type { Endpoint } from "../13-http/exchange.ts";
import { sessionEndpoint } from "../13-http/http-endpoint.ts";
import { bothEras, bothErasEndpoint } from "./eras.ts";
import type { FindTool } from "./mirror.ts";
import { type HintTable, Stateless } from "./stateless.ts";
import { statelessEndpoint } from "./stateless-endpoint.ts";

/** Wraps a Service in connections that need no handshake. */
export function acceptStateless(service: Service, hints?: HintTable): Accept {
  return (send) => new Stateless(service, send, hints);
}

/**
 * Wraps a Service for stdio. Cancellation wraps both eras, since `notifications/cancelled`
 * names neither.
 */
export function acceptBothEras(service: Service, hints?: HintTable): Accept {
  return withCancellation(
    bothEras({ legacy: acceptSessions(service), modern: acceptStateless(service, hints) }),
  );
}

/**
 * Wraps a Service for HTTP. `findTool` gives the tools that the service lists, for their
 * `x-mcp-header` marks.
 */
export function dualEraEndpoint(service: Service, findTool: FindTool, hints?: HintTable): Endpoint {
  return bothErasEndpoint({
    legacy: sessionEndpoint(acceptLongCalls(service)),
    modern: statelessEndpoint(acceptStateless(service, hints), findTool),
  });
}
