// Given: this lab's wrappers, put together for each end.

import type { JsonObject } from "../01-json-rpc/messages.ts";
import type { Accept, Service } from "../02-server/seams.ts";
import { Session } from "../02-server/session.ts";
import type { Client } from "../03-client/client.ts";
import type { Link, Transport } from "../03-client/links.ts";
import { type Answers, Peer } from "../03-client/peer.ts";
import type { Clock } from "../04-stdio/clock.ts";
import { withCancellation, withCancelNotices } from "./cancellation.ts";
import type { Typing } from "./completion.ts";
import { type LogLevel, withLogging } from "./logging.ts";
import { withAllPages } from "./pages.ts";
import { withProgress } from "./progress.ts";
import { withSubscriptions } from "./resource-updates.ts";
import { withTimeouts } from "./timeouts.ts";

/**
 * Wraps a Service in sessions that each have their own log level and subscriptions.
 * What all clients share (`withPages`, `withCompletion`, `withUpdates`) must already wrap it.
 */
export function acceptSessions(service: Service): Accept {
  return (send) => new Session(withLogging(withSubscriptions(service)), send);
}

/** Wraps a Service in the same sessions, with requests that can be cancelled. */
export function acceptLongCalls(service: Service): Accept {
  return withCancellation(acceptSessions(service));
}

/** Wraps a Transport in a Link with whole lists, time-outs, progress and cancellation. */
export function longCallLink(transport: Transport, answers?: Answers, clock?: Clock): Link {
  const peer = new Peer(withCancelNotices(transport), answers);
  return withAllPages(withTimeouts(withProgress(peer), clock));
}

export async function complete(client: Client, typing: Typing): Promise<string[]> {
  const declared = client.server?.capabilities.completions;
  const { completion } = await requestIf(declared, client, "completion/complete", typing);
  return (completion as { values: string[] }).values;
}

/** The messages arrive through `client.link.watch`. */
export async function setLogLevel(client: Client, level: LogLevel): Promise<void> {
  await requestIf(client.server?.capabilities.logging, client, "logging/setLevel", { level });
}

/** The updates arrive through `client.link.watch`. Returns the function that unsubscribes. */
export async function subscribe(client: Client, uri: string): Promise<() => Promise<unknown>> {
  const declared = client.server?.capabilities.resources?.subscribe;
  await requestIf(declared, client, "resources/subscribe", { uri });
  return () => client.link.request("resources/unsubscribe", { uri });
}

function requestIf(
  declared: unknown,
  client: Client,
  method: string,
  params: JsonObject,
): Promise<JsonObject> {
  if (!declared) throw new Error(`The server has not declared that it serves ${method}`);
  return client.link.request(method, params);
}
