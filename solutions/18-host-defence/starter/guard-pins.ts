import { isDeepStrictEqual } from "node:util";
import type { Tool } from "@modelcontextprotocol/client";
import type { Owned } from "../08-chat-host/servers.ts";
import type { PinStore, User } from "./trust.ts";

/** A definition is text that the model will obey, so the user reads it first. */
export class Pins {
  private readonly store: PinStore;
  private readonly user: User;

  constructor(store: PinStore, user: User) {
    this.store = store;
    this.user = user;
  }

  async approves(offer: Owned<Tool>): Promise<boolean> {
    // TODO 1: Approve a definition only if the user has. This runs before every turn of the model.
    // Show a new one to `this.user.review`, whole, and on a yes pin it in `this.store`.
    // A pin holds for one tool of one server, for as long as no part of the definition changes
    // (`isDeepStrictEqual`: the order of keys is no change). After a change, ask again and pass
    // the pinned definition as `previous`. A refusal leaves the old pin in place.
    // A user who is nagged stops reading: in one run, never ask twice about the same definition, not
    // even while the first question is open. Keep that in a field: the store is for approvals only.
    return true;
  }
}
