// Given: connects a server to one end of a transport.

import type { Message } from "../01-json-rpc/messages.ts";
import type { Accept } from "../02-server/seams.ts";
import type { Transport } from "./links.ts";

export interface Serving {
  /** Resolves when no more messages can arrive from the client. */
  inputEnded: Promise<void>;
  /** Resolves when every request received so far has been answered. */
  answered(): Promise<void>;
}

export function serve(accept: Accept, transport: Transport): Serving {
  // A send fails only if the client has closed, and then there is nobody to report it to.
  const send = (message: Message) => transport.send(message).catch(() => {});
  const connection = accept(send);
  const inFlight = new Set<Promise<unknown>>();

  const inputEnded = new Promise<void>((resolve) => {
    transport.start({
      message(message) {
        const work = connection
          .handle(message)
          .then((response) => response && send(response))
          .finally(() => inFlight.delete(work));
        inFlight.add(work);
      },
      closed() {
        connection.close();
        resolve();
      },
    });
  });

  return {
    inputEnded,
    async answered() {
      await Promise.all(inFlight);
    },
  };
}
