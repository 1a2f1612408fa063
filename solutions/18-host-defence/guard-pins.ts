import { isDeepStrictEqual } from "node:util";
import type { Tool } from "@modelcontextprotocol/client";
import type { Owned } from "../08-chat-host/servers.ts";
import type { PinStore, User } from "./trust.ts";

/** A definition is text that the model will obey, so the user reads it first. */
export class Pins {
  private readonly store: PinStore;
  private readonly user: User;
  /** This run's questions, open or answered. A user who is asked too often stops reading. */
  private readonly reviews: { offer: Owned<Tool>; verdict: Promise<boolean> }[] = [];

  constructor(store: PinStore, user: User) {
    this.store = store;
    this.user = user;
  }

  async approves(offer: Owned<Tool>): Promise<boolean> {
    const { server, item: tool } = offer;
    const key = JSON.stringify([server, tool.name]);
    const pinned = this.store.get(key);
    // Instructions can be in any field, even deep in a schema, so the whole definition is compared.
    if (isDeepStrictEqual(pinned, tool)) return true;

    const earlier = this.reviews.find((review) => isDeepStrictEqual(review.offer, offer));
    const verdict = earlier?.verdict ?? this.user.review(server, tool, pinned);
    if (!earlier) this.reviews.push({ offer, verdict });
    if (await verdict) this.store.set(key, tool);
    return verdict;
  }
}
