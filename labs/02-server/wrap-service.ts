// Given: how later labs add a feature to a service without reopening it.

import type { Service } from "./seams.ts";

/** A service that is `service` in everything but the `changes`. */
export function wrapService(service: Service, changes: Partial<Service>): Service {
  return {
    info: service.info,
    capabilities: service.capabilities,
    instructions: service.instructions,
    dispatch: (method, params, context) => service.dispatch(method, params, context),
    watch: (listener) => service.watch(listener),
    ...changes,
  };
}
