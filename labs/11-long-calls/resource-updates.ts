import { notification } from "../01-json-rpc/jsonrpc.ts";
import { ErrorCode, type Notification, RpcError } from "../01-json-rpc/messages.ts";
import type { Listener, Service } from "../02-server/seams.ts";
import { wrapService } from "../02-server/wrap-service.ts";

export const RESOURCE_UPDATED = "notifications/resources/updated";

export interface UpdatingService extends Service {
  /** Says that the contents of this resource have changed. Clients read it again if they care. */
  resourceUpdated(uri: string): void;
}

/** Wraps a Service: lets the application report a changed resource to whoever watches it. */
export function withUpdates(service: Service): UpdatingService {
  const { capabilities } = service;
  if (!capabilities.resources) throw new Error("Only a service with resources can update them");
  const listeners = new Set<Listener>();
  return {
    ...wrapService(service, {
      capabilities: { ...capabilities, resources: { ...capabilities.resources, subscribe: true } },
      watch(listener) {
        const stop = service.watch(listener);
        listeners.add(listener);
        return () => {
          stop();
          listeners.delete(listener);
        };
      },
    }),
    resourceUpdated(uri) {
      for (const listener of listeners) listener(notification(RESOURCE_UPDATED, { uri }));
    },
  };
}

/** Wraps a Service, once for each session: passes only the updates that its client asked for. */
export function withSubscriptions(service: Service): Service {
  if (!service.capabilities.resources?.subscribe) return service;
  const uris = new Set<string>();

  function wanted(change: Notification): boolean {
    // TODO 5: Decide whether this client gets the notification.
    // A RESOURCE_UPDATED needs a subscription to its URI, in `uris`. No other notification needs
    // one.
    throw new Error("TODO 5");
  }

  return wrapService(service, {
    watch: (listener) => service.watch((change) => wanted(change) && listener(change)),
    async dispatch(method, params, context) {
      // TODO 5: Serve `resources/subscribe` and `resources/unsubscribe` for this client.
      // Both succeed even if they change nothing, but a request without a string `uri` is
      // InvalidParams. `service` answers every other method.
      throw new Error("TODO 5");
    },
  });
}
