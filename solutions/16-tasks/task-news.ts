// Given: the rule about `notifications/tasks` that applies even to a server that sends none.

import { errorResponse } from "../01-json-rpc/jsonrpc.ts";
import { isObject, isRequest, type Request } from "../01-json-rpc/messages.ts";
import type { Accept } from "../02-server/seams.ts";
import { Meta, metaOf } from "../14-stateless/modern.ts";
import { declaresTasks, tasksRequired } from "./extension.ts";

/**
 * Wraps an Accept of stateless connections: they serve `subscriptions/listen` without the service.
 * A client that has declared the extension gets an acknowledgement with no `taskIds`, and polls.
 */
export function guardTaskNews(accept: Accept): Accept {
  return (send) => {
    const inner = accept(send);
    return {
      async handle(message, extras) {
        if (!isRequest(message) || !listensUndeclared(message))
          return inner.handle(message, extras);
        const { code, message: text, data } = tasksRequired();
        return errorResponse(message.id, code, text, data);
      },
      close: () => inner.close(),
    };
  };
}

function listensUndeclared({ method, params }: Request): boolean {
  if (method !== "subscriptions/listen") return false;
  const capabilities = metaOf(params)[Meta.clientCapabilities];
  const wantsTasks = isObject(params?.notifications) && "taskIds" in params.notifications;
  return wantsTasks && isObject(capabilities) && !declaresTasks(capabilities);
}
