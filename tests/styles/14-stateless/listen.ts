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
  if (!isObject(params.notifications)) throw new RpcError(ErrorCode.InvalidParams, "no filter");
  const tag = (fields?: JsonObject) => withMeta(fields, { [Meta.subscriptionId]: context.id });
  const notifications = grant(params.notifications, service.capabilities);
  context.notify("notifications/subscriptions/acknowledged", tag({ notifications }));
  const stop = service.watch((change) => {
    if (covers(notifications, change)) context.notify(change.method, tag(change.params));
  });
  return aborted(context.signal)
    .finally(stop)
    .then(() => tag());
}

function grant(
  wanted: ListenFilter,
  { tools, prompts, resources }: ServerCapabilities,
): ListenFilter {
  const kept: ListenFilter = {};
  if (resources?.subscribe && wanted.resourceSubscriptions) {
    kept.resourceSubscriptions = wanted.resourceSubscriptions;
  }
  for (const [name, feature] of Object.entries({ resources, prompts, tools })) {
    if (feature?.listChanged && wanted[`${name}ListChanged`]) kept[`${name}ListChanged`] = true;
  }
  return kept;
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
