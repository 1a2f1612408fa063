// The student's server in a harness, with the grader as its client.

import type { Message } from "../../../labs/01-json-rpc/messages.ts";
import type { Accept, Extras } from "../../../labs/02-server/seams.ts";

/** Takes text to the grader: a wire's `receive`. */
export type Receive = (text: string) => unknown;

/** The extras that a transport adds to a request, in a form that a check can pass. */
export interface ExtrasSetup extends Omit<Extras, "signal" | "send"> {
  /** Adds a `signal`, which `abort` fires. */
  signal?: boolean;
  /** Adds a `send`, whose messages `sentThroughExtras` counts. */
  send?: boolean;
  /** Stands for a field that a later lab adds. It has to reach the handler's context. */
  marker?: string;
}

/** Opens a connection. Without `defaults`, its `handle` gets no extras at all. */
export function serverConnection(accept: Accept, receive: Receive, defaults?: ExtrasSetup) {
  const send = (message: Message) => void receive(JSON.stringify(message));
  const connection = accept(send);
  const controller = new AbortController();
  let unfinished = 0;
  let sentThroughExtras = 0;

  function extrasOf({ signal, send: hasSend, ...fields }: ExtrasSetup): Extras {
    const countAndSend = (message: Message) => {
      sentThroughExtras++;
      send(message);
    };
    return {
      ...fields,
      ...(signal && { signal: controller.signal }),
      ...(hasSend && { send: countAndSend }),
    };
  }

  return {
    async deliver(text: string, setup = defaults): Promise<void> {
      unfinished++;
      const response = await connection.handle(JSON.parse(text), setup && extrasOf(setup));
      unfinished--;
      if (response) send(response);
    },
    /** How many calls of `handle` have not resolved. */
    unfinished: () => unfinished,
    sentThroughExtras: () => sentThroughExtras,
    /** Fires the `signal` of every request that has one, now or later. */
    abort: () => controller.abort(),
    close: () => connection.close(),
  };
}
