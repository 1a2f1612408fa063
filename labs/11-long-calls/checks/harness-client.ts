import { getEventListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import {
  clientTransport,
  type OptionsSetup,
  startRequest,
} from "../../../grader/rig/harness/client.ts";
import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import type { JsonObject } from "../../01-json-rpc/messages.ts";
import type { Link } from "../../03-client/links.ts";
import { Peer } from "../../03-client/peer.ts";
import { withCancelNotices } from "../cancellation.ts";
import { withAllPages } from "../pages.ts";
import { withProgress } from "../progress.ts";
import { withTimeouts } from "../timeouts.ts";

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

  let link: Link = new Peer(setup.notices ? withCancelNotices(transport) : transport);
  if (setup.progress) link = withProgress(link);
  if (setup.timeouts) link = withTimeouts(link, clock);
  if (setup.maxPages) link = withAllPages(link, setup.maxPages);

  return {
    ...pipe,
    ...time,
    start: (method: string, params: JsonObject, { forEver, ...options }: Options) =>
      startRequest(link, method, params, forEver ? { ...options, timeoutMs: Infinity } : options),
  };
}

/** Without a Peer, so that whatever still listens to the signal is the wrapper's. */
export async function listenersAfterCancelling(): Promise<number> {
  const transport = withCancelNotices({ start() {}, send: async () => {}, close: async () => {} });
  transport.start({ message() {}, closed() {} });
  const caller = new AbortController();
  await transport.send({ jsonrpc: "2.0", id: 1, method: "ping" }, { signal: caller.signal });
  caller.abort();
  await setImmediate();
  return getEventListeners(caller.signal, "abort").length;
}
