import { clientTransport } from "../../../grader/rig/harness/client.ts";
import { frozenLike } from "../../../grader/rig/harness/frozen.ts";
import type { Link } from "../../03-client/links.ts";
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

export function createHost(setup: Setup) {
  const { fetched, fillForm, roots: initial, ...rest } = setup;
  const roots = initial && new Roots(initial);
  const offers: Offers = {
    ...rest,
    fillForm: fillForm && (async (...form) => frozenLike(setup, await fillForm(...form))),
    roots,
  };
  globalThis.fetch = async (url) => {
    await fetched?.(String(url));
    return new Response();
  };

  return {
    changeRoots: (next: Root[]) => roots?.change(next),
    /** Changes the roots, and gives the list that a server would get in the instant that it is told. */
    async listWhenTold(next: Root[]) {
      let listed: unknown;
      const link: Link = {
        request: async () => ({}),
        async notify() {
          listed = structuredClone(roots?.list());
        },
        watch: () => () => {},
        close: async () => {},
      };
      roots?.announceTo(link);
      await roots?.change(next);
      return () => listed;
    },
    /** A transport to one more server. */
    open(receive: (text: string) => unknown) {
      const { transport, ...pipe } = clientTransport(receive);
      return {
        ...pipe,
        /** Answers questions without a handshake, which needs the last TODO. */
        skipHandshake(): void {
          const peer = new Peer(transport, answersFor(offers));
          roots?.announceTo(peer);
        },
        async initialize(): Promise<void> {
          await connectOffering(transport, { name: "host", version: "1.0.0" }, offers);
        },
      };
    },
  };
}
