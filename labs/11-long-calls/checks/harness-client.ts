import { getEventListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import { fakeClock } from "../../../grader/engine/run/child/fake-clock.ts";
import type { JsonObject } from "../../01-json-rpc/messages.ts";
import type { Link, Receiver, RequestOptions, Transport } from "../../03-client/links.ts";
import { Peer } from "../../03-client/peer.ts";
import type { Clock } from "../../04-stdio/clock.ts";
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

/** `marker` stands for an option of a later lab, which has to reach the transport. */
export type Options = Omit<RequestOptions, "signal"> & {
  marker?: string;
  abortable?: boolean;
  /** JSON has no Infinity. */
  forEver?: boolean;
};

export function createLink(setup: Setup, say: (text: string, marker?: string) => unknown) {
  let receiver: Receiver;
  let broken = false;
  const transport: Transport = {
    start(given) {
      receiver = given;
    },
    async send(message, options?: Options) {
      if (broken) throw new Error("The pipe is broken");
      void say(JSON.stringify(message), options?.marker);
    },
    close: async () => {},
  };

  const time = fakeClock();
  const timers = new Set<() => void>();
  const clock: Clock = {
    now: time.clock.now,
    after(ms, action) {
      const callOff = time.clock.after(ms, () => timers.delete(callOff) && action());
      timers.add(callOff);
      return () => timers.delete(callOff) && callOff();
    },
  };

  let link: Link = new Peer(setup.notices ? withCancelNotices(transport) : transport);
  if (setup.progress) link = withProgress(link);
  if (setup.timeouts) link = withTimeouts(link, clock);
  if (setup.maxPages) link = withAllPages(link, setup.maxPages);

  return {
    deliver: (text: string) => receiver.message(JSON.parse(text)),
    advance: time.advance,
    runningTimers: () => timers.size,
    breakPipe(): void {
      broken = true;
    },
    start(method: string, params: JsonObject, { abortable, forEver, ...options }: Options) {
      const caller = new AbortController();
      const answer = link.request(method, params, {
        ...options,
        ...(abortable && { signal: caller.signal }),
        ...(forEver && { timeoutMs: Infinity }),
      });
      let waiting = true;
      const ended = () => {
        waiting = false;
      };
      answer.then(ended, ended);
      return { answer: () => answer, isWaiting: () => waiting, abort: () => caller.abort() };
    },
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
