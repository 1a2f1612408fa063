import type { Accept, Service } from "../02-server/seams.ts";
import { withCancellation } from "../11-long-calls/cancellation.ts";
import { withCompletion } from "../11-long-calls/completion.ts";
import { acceptSessions, longCallLink } from "../11-long-calls/long-calls.ts";
import { withPages } from "../11-long-calls/pages.ts";
import { type UpdatingService, withUpdates } from "../11-long-calls/resource-updates.ts";
import { withAsking } from "../12-ask-the-client/asking.ts";
import { withDeclaredOnly } from "../12-ask-the-client/declared.ts";
import type { Endpoint } from "../13-http/exchange.ts";
import { sessionEndpoint } from "../13-http/http-endpoint.ts";
import { acceptStateless } from "../14-stateless/dual-era-server.ts";
import { bothEras, bothErasEndpoint } from "../14-stateless/eras.ts";
import type { HintTable } from "../14-stateless/stateless.ts";
import { statelessEndpoint } from "../14-stateless/stateless-endpoint.ts";
import { withRoundTrips } from "../15-round-trips/round-trip-server.ts";
import { guardTaskNews } from "../16-tasks/task-news.ts";
import { withTasks } from "../16-tasks/task-server.ts";
import type { Application } from "./application.ts";

/** One Service for every client, in both eras and on both transports. */
export function assemble({ server, suggest, pageSize, secret }: Application): UpdatingService {
  // TODO 1: Return `server` with the features that all clients share.
  // They are pagination, completion and resource updates (lab 11), round trips (lab 15) and tasks
  // (lab 16), each with the Application's settings. The imports name their wrappers.
  throw new Error("TODO 1");
}

/** For stdio. */
export function acceptEveryone(service: Service, { hints }: Application): Accept {
  // TODO 1: Serve both eras on one connection, with `acceptLegacy` and `acceptModern`.
  // A request of either era can be cancelled.
  throw new Error("TODO 1");
}

function acceptLegacy(service: Service): Accept {
  // TODO 1: Serve lab 11's sessions, whose handlers can send requests to the client (lab 12).
  // It may ask only for what the client has declared. When a call is cancelled, its open request to
  // the client is cancelled too. Lab 11's `longCallLink` makes a link that can do that.
  throw new Error("TODO 1");
}

function acceptModern(service: Service, hints?: HintTable): Accept {
  // TODO 1: Serve lab 14's stateless connections, with the cache hints.
  // A client that has not declared the Tasks extension must not be able to subscribe to task
  // notifications (lab 16).
  throw new Error("TODO 1");
}

/** For HTTP. */
export function endpointForEveryone(service: Service, { server, hints }: Application): Endpoint {
  // TODO 2: Serve both eras at one URL: sessions (lab 13) and stateless requests (lab 14).
  // Each era has all the features that it has on stdio. A session's request is cancelled by a
  // notification, and a stateless one by closing its HTTP connection. The stateless endpoint checks
  // the `Mcp-Param-*` headers against the server's current tools. No answer may reveal that a
  // hidden tool exists.
  throw new Error("TODO 2");
}
