import { notification } from "../01-json-rpc/jsonrpc.ts";
import { ErrorCode, type Notification, RpcError } from "../01-json-rpc/messages.ts";
import type { Listener, Service } from "../02-server/seams.ts";
import { wrapService } from "../02-server/wrap-service.ts";

export const RESOURCE_UPDATED = "notifications/resources/updated";

export interface UpdatingService extends Service {
  /** Says that the contents of this resource have changed. Clients read it again if they care. */
  resourceUpdated(uri: string): void;
}

/** Server: lets the application report a changed resource to whoever watches the service. */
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

/** Server: lets through only the updates that one client asked for. Make one for each session. */
export function withSubscriptions(service: Service): Service {
  if (!service.capabilities.resources?.subscribe) return service;
  const uris = new Set<string>();

  function wanted(change: Notification): boolean {
    return change.method === RESOURCE_UPDATED ? uris.has(change.params?.uri as string) : true;
  }

  return wrapService(service, {
    watch: (listener) => service.watch((change) => wanted(change) && listener(change)),
    async dispatch(method, params, context) {
      const verb = /^resources\/(un)?subscribe$/.exec(method);
      if (!verb) return service.dispatch(method, params, context);
      if (typeof params.uri !== "string") throw new RpcError(ErrorCode.InvalidParams, "Which one?");
      uris[verb[1] ? "delete" : "add"](params.uri);
      return {};
    },
  });
}
