import { getEventListeners } from "node:events";
import {
  clientTransport,
  type OptionsSetup,
  startRequest,
} from "../../../grader/rig/harness/client.ts";
import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import type { JsonObject, Message, RequestId } from "../../01-json-rpc/messages.ts";
import type { Link, Receiver } from "../../03-client/links.ts";
import { Peer } from "../../03-client/peer.ts";
import { withCancelNotices } from "../cancellation.ts";
import { withAllPages } from "../pages.ts";
import { withProgress } from "../progress.ts";
import { withTimeouts } from "../timeouts.ts";
import { wrapLink } from "../wrap-link.ts";

export interface Setup {
  maxPages?: number;
  progress?: boolean;
  notices?: boolean;
  timeouts?: boolean;
}

export interface Options extends OptionsSetup {
  /** Stands for `timeoutMs: Infinity`, which JSON cannot carry. */
  forEver?: boolean;
}

export function createLink(setup: Setup, receive: (text: string, marker?: string) => unknown) {
  const { transport, ...pipe } = clientTransport(receive);
  const { clock, ...time } = fakeClock();

  const peer = new Peer(setup.notices ? withCancelNotices(transport) : transport);
  const watchers = new Set<unknown>();
  let link: Link = {
    ...wrapLink(peer, (...request) => peer.request(...request)),
    watch(listener) {
      const stop = peer.watch(listener);
      watchers.add(stop);
      return () => {
        watchers.delete(stop);
        stop();
      };
    },
  };
  if (setup.progress) link = withProgress(link);
  if (setup.timeouts) link = withTimeouts(link, clock);
  if (setup.maxPages) link = withAllPages(link, setup.maxPages);

  const caller = wrapLink(link, (method, params, options) =>
    link.request(method, params, Object.isFrozen(setup) ? Object.freeze(options) : options),
  );

  return {
    ...pipe,
    ...time,
    watchers: () => watchers.size,
    start(method: string, params: JsonObject, { forEver, ...options }: Options) {
      return startRequest(caller, method, params, {
        ...options,
        ...(forEver && { timeoutMs: Infinity }),
      });
    },
    /** A request with no params and no options. */
    bare: (method: string) => link.request(method),
    /** A request whose signal has fired already. */
    tooLate: (method: string) => link.request(method, {}, { signal: AbortSignal.abort() }),
    /** Starts several requests in one instant, with the very same params and options. */
    startAlike(count: number, method: string, params: JsonObject): void {
      const options = { onProgress() {} };
      for (let n = 0; n < count; n++) link.request(method, params, options).catch(() => {});
    },
  };
}

/** Without a Peer, so that any id can be tried, and whatever listens to the signal is the wrapper's. */
export function noticeTransport(receive: (text: string) => unknown) {
  let receiver: Receiver | undefined;
  const transport = withCancelNotices({
    start(given) {
      receiver = given;
    },
    async send(message, options) {
      // As over HTTP, nothing is sent under a signal that has fired.
      options?.signal?.throwIfAborted();
      receive(JSON.stringify(message));
    },
    close: async () => {},
  });
  transport.start({ message() {}, closed() {} });

  return {
    deliver: (text: string) => receiver?.message(JSON.parse(text) as Message),
    /** One signal, for any number of requests. */
    newCaller() {
      const controller = new AbortController();
      const { signal } = controller;
      return {
        send: (id: RequestId, method: string) =>
          transport.send({ jsonrpc: "2.0", id, method }, { signal }),
        abort: () => controller.abort(),
        listeners: () => getEventListeners(signal, "abort").length,
        /** Closing runs what is left in `unanswered`, and that touches the signal. */
        isKeptUntilClose(): boolean {
          let isKept = false;
          signal.removeEventListener = () => {
            isKept = true;
          };
          receiver?.closed();
          return isKept;
        },
      };
    },
  };
}
