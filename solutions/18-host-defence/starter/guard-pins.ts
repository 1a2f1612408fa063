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
    // TODO 1: Approve a definition only if the user has. This runs before every model request.
    // `this.user.review` shows a whole definition and asks the user. An approved one is pinned: it
    // is kept in `this.store`, which outlasts this run and holds only approvals. A pin is for one
    // tool of one server, and is valid while no part of the definition changes. The order of keys
    // is not a change. For a changed definition, the user also sees the pinned one, as `previous`.
    // A refusal leaves the old pin in place.
    // A user who is asked too often stops reading. So in one run, never ask twice about the same
    // definition of the same server, whether the answer was yes, was no, or has not come yet.
    return true;
  }
}
