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
  // #region TODO 1: Wrap `server` in the features that all clients share.
  // Pages, completion and resource updates (lab 11), round trips (15) and tasks (16).
  // Each takes a Service and gives one. `withUpdates` goes outermost, since it adds a method.
  const withInterimResults = withRoundTrips(withTasks(server), { secret });
  return withUpdates(withCompletion(withPages(withInterimResults, pageSize), suggest));
  // #endregion
}

/** For stdio. */
export function acceptEveryone(service: Service, { hints }: Application): Accept {
  // #region TODO 1: Serve both eras on one pipe: `acceptLegacy` and `acceptModern`.
  // Requests of either era can be cancelled, and `notifications/cancelled` does not say which.
  const modern = acceptModern(service, hints);
  return withCancellation(bothEras({ legacy: acceptLegacy(service), modern }));
  // #endregion
}

function acceptLegacy(service: Service): Accept {
  // #region TODO 1: Lab 11's sessions, whose handlers can ask the client what it has declared (12).
  // Pass `longCallLink` to `withAsking`, so that the question of a cancelled call is withdrawn.
  return withAsking(acceptSessions(withDeclaredOnly(service)), longCallLink);
  // #endregion
}

function acceptModern(service: Service, hints?: HintTable): Accept {
  // #region TODO 1: Lab 14's stateless connections, behind lab 16's `guardTaskNews`.
  return guardTaskNews(acceptStateless(service, hints));
  // #endregion
}

/** For HTTP. */
export function endpointForEveryone(service: Service, { server, hints }: Application): Endpoint {
  // #region TODO 2: Serve both eras at one URL: sessions (lab 13) and stateless requests (14).
  // A session's requests are cancelled by a notification, a stateless one by hanging up.
  // To check `Mcp-Param-*` headers, the stateless endpoint has to find tools. Look in
  // `server.tools.list().tools`: a complaint about a hidden tool's headers would give it away.
  const findTool = (name: string) => server.tools.list().tools.find((tool) => tool.name === name);
  return bothErasEndpoint({
    legacy: sessionEndpoint(withCancellation(acceptLegacy(service))),
    modern: statelessEndpoint(acceptModern(service, hints), findTool),
  });
  // #endregion
}
