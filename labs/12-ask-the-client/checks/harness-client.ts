import type { Receiver, Transport } from "../../03-client/links.ts";
import { Peer } from "../../03-client/peer.ts";
import { connectOffering } from "../ask-the-client.ts";
import { answersFor, type Offers } from "../offers.ts";
import type { Root } from "../questions.ts";
import { Roots } from "../roots.ts";

export type Setup = Omit<Offers, "roots"> & {
  roots?: Root[];
  /** Hears of each use of `fetch`, which then goes nowhere. */
  fetched?: (url: string) => unknown;
};

export function createHost({ roots: initial, fetched, ...rest }: Setup) {
  const roots = initial && new Roots(initial);
  const offers = { ...rest, roots };
  globalThis.fetch = async (url) => {
    await fetched?.(String(url));
    return new Response();
  };

  return {
    changeRoots: (next: Root[]) => roots?.change(next),
    /** A transport to one more server. */
    open(say: (text: string) => unknown) {
      let receiver: Receiver;
      let broken = false;
      const transport: Transport = {
        start(given) {
          receiver = given;
        },
        async send(message) {
          if (broken) throw new Error("The pipe is broken");
          void say(JSON.stringify(message));
        },
        close: async () => {},
      };
      return {
        deliver: (text: string) => receiver.message(JSON.parse(text)),
        breakPipe(): void {
          broken = true;
        },
        /** Answers questions without a handshake, which needs the last TODO. */
        skipHandshake(): void {
          const peer = new Peer(transport, answersFor(offers));
          roots?.announceTo(peer);
        },
        async shakeHands(): Promise<void> {
          await connectOffering(transport, { name: "host", version: "1.0.0" }, offers);
        },
      };
    },
  };
}
