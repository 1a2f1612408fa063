import { once } from "node:events";
import {
  ErrorCode,
  isObject,
  type JsonObject,
  type Notification,
  RpcError,
} from "../01-json-rpc/messages.ts";
import type { ServerCapabilities } from "../02-server/protocol.ts";
import type { Context, Service } from "../02-server/seams.ts";
import { type ListenFilter, Meta, withMeta } from "./modern.ts";

/**
 * Serves `subscriptions/listen`: a request that stays unanswered for as long as the subscription
 * lasts.
 */
export async function listen(
  service: Service,
  params: JsonObject,
  context: Context,
): Promise<JsonObject> {
  // TODO A4: Send the client the changes that it asks for, until `context.signal` fires.
  // `params.notifications` is a ListenFilter. Anything but an object gets InvalidParams. The first
  // message is `notifications/subscriptions/acknowledged`, whose `notifications` is the granted
  // filter. After it come the service's changes that this filter covers. At the end, nothing
  // watches the service any more, and the request gets a result.
  // Every one of these messages, and the result, has the request's id as Meta.subscriptionId in its
  // `_meta`. `grant` is below, and `covers` and `aborted` are given.
  throw new Error("TODO A4");
}

function grant(
  wanted: ListenFilter,
  { tools, prompts, resources }: ServerCapabilities,
): ListenFilter {
  // TODO A4: Return a filter with only the fields that are both wanted and supported.
  // The server supports a list's field if that capability has `listChanged`, and
  // `resourceSubscriptions` if `resources` has `subscribe`.
  throw new Error("TODO A4");
}

/** Whether a filter asks for this change. */
function covers(filter: ListenFilter, { method, params }: Notification): boolean | undefined {
  switch (method) {
    case "notifications/tools/list_changed":
      return filter.toolsListChanged;
    case "notifications/prompts/list_changed":
      return filter.promptsListChanged;
    case "notifications/resources/list_changed":
      return filter.resourcesListChanged;
    case "notifications/resources/updated":
      return filter.resourceSubscriptions?.includes(String(params?.uri));
  }
}

async function aborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, "abort");
}
