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

/** Serves `subscriptions/listen`: a request that stays unanswered for as long as it has news. */
export async function listen(
  service: Service,
  params: JsonObject,
  context: Context,
): Promise<JsonObject> {
  // TODO A4: Acknowledge, pass on the news that was asked for, and stop when told to.
  // `params.notifications` is a ListenFilter; if it is no object, throw InvalidParams.
  // First send `notifications/subscriptions/acknowledged`, whose `notifications` is the filter
  // from `grant`. Then `service.watch`, and `context.notify` each change that the filter `covers`.
  // When `context.signal` fires (`aborted`), stop watching and return a result.
  // Each of these, the result included, has `context.id` in its `_meta`, as Meta.subscriptionId.
  throw new Error("TODO A4");
}

function grant(
  wanted: ListenFilter,
  { tools, prompts, resources }: ServerCapabilities,
): ListenFilter {
  // TODO A4: Keep only the fields that the client wants and the server can honour.
  // A list needs `listChanged` in its capability, and `resourceSubscriptions` needs `subscribe`.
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
