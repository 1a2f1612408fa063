import { isRequest, type Notification, type RequestId } from "../01-json-rpc/messages.ts";
import type { Listener } from "../02-server/seams.ts";
import type { Link, Transport } from "../03-client/links.ts";
import { type ListenFilter, Meta, metaOf } from "./modern.ts";

export interface Subscription {
  /** The part of the filter that the server honours. */
  granted: ListenFilter;
  /** Resolves when no more notifications will come: with the reason, if it broke off. */
  ended: Promise<unknown>;
  stop(): void;
}

/** Opens a `subscriptions/listen` stream. Resolves once the server has acknowledged it. */
export function follow(
  link: Link,
  filter: ListenFilter,
  onNotification: Listener,
): Promise<Subscription> {
  return new Promise((resolve, reject) => {
    const stopping = new AbortController();
    let id: RequestId | undefined;

    function hear(notification: Notification): void {
      // #region TODO B5: Handle a notification if it belongs to this subscription, and ignore others.
      // It belongs here if its Meta.subscriptionId is `id`. The acknowledgement (see TODO A4) has
      // the granted filter, which `acknowledged` needs. Give any other to `onNotification`.
      if (metaOf(notification.params)[Meta.subscriptionId] !== id) return;
      if (notification.method !== "notifications/subscriptions/acknowledged")
        onNotification(notification);
      else acknowledged(notification.params?.notifications as ListenFilter);
      // #endregion
    }

    function acknowledged(granted: ListenFilter): void {
      resolve({ granted, ended, stop: () => stopping.abort() });
    }

    const unwatch = link.watch((notification) => {
      if (id === undefined || stopping.signal.aborted) return;
      // A server may end a subscription with this notification instead of a result.
      if (notification.method !== "notifications/cancelled") hear(notification);
      else if (notification.params?.requestId === id) stopping.abort();
    });
    const ended = link
      .request(
        "subscriptions/listen",
        { notifications: filter },
        { signal: stopping.signal, timeoutMs: Infinity, onId: (sent) => (id = sent) },
      )
      .then(
        () => undefined,
        (error) => (stopping.signal.aborted ? undefined : error),
      );
    void ended.then((reason) => {
      unwatch();
      reject(reason ?? new Error("The subscription ended before it was acknowledged"));
    });
  });
}

/** Wraps a Transport: serves the `onId` option. Otherwise only the Peer knows a request's id. */
export function withIdReports(transport: Transport): Transport {
  return {
    start: (receiver) => transport.start(receiver),
    send(message, options) {
      if (isRequest(message)) options?.onId?.(message.id);
      return transport.send(message, options);
    },
    close: () => transport.close(),
  };
}
