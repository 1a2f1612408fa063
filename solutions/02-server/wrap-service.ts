// Given: how later labs add a feature to a service without changing its code.

import type { Service } from "./seams.ts";

/** A service that behaves like `service`, except for the members in `changes`. */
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
