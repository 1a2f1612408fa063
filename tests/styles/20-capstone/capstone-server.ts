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
  let service: Service = withTasks(server);
  service = withRoundTrips(service, { secret });
  service = withCompletion(service, suggest);
  service = withPages(service, pageSize);
  return withUpdates(service);
}

/** For stdio. */
export function acceptEveryone(service: Service, { hints }: Application): Accept {
  const modern = acceptModern(service, hints);
  return withCancellation(bothEras({ modern, legacy: acceptLegacy(service) }));
}

function acceptLegacy(service: Service): Accept {
  return withAsking(acceptSessions(withDeclaredOnly(service)), (way) => longCallLink(way));
}

function acceptModern(service: Service, hints?: HintTable): Accept {
  return guardTaskNews(acceptStateless(service, hints));
}

/** For HTTP. */
export function endpointForEveryone(service: Service, { server, hints }: Application): Endpoint {
  const find = (name: string) => server.tools.list().tools.find((tool) => tool.name === name);
  return bothErasEndpoint({
    modern: statelessEndpoint(acceptModern(service, hints), find),
    legacy: sessionEndpoint(withCancellation(acceptLegacy(service))),
  });
}
