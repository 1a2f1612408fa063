import type { ProposedCall } from "../08-chat-host/servers.ts";
import type { Concern, PolicyOf, User } from "./trust.ts";

/** Decides which calls of one conversation may run. */
export class Gate {
  private readonly policyOf: PolicyOf;
  private readonly user: User;
  /** The servers whose words are in the conversation. The model never unreads them. */
  private readonly sources = new Set<string>();

  constructor(policyOf: PolicyOf, user: User) {
    this.policyOf = policyOf;
    this.user = user;
  }

  heardFrom(server: string): void {
    this.sources.add(server);
  }

  async consent(call: ProposedCall): Promise<boolean> {
    const concern = this.concern(call);
    const allowed = this.policyOf(call.server).allow?.includes(call.tool.name);
    if (concern === "none" && (allowed || this.isReadOnly(call))) return true;
    return this.user.confirm(call, concern);
  }

  private isReadOnly({ server, tool }: ProposedCall): boolean {
    // TODO 4: Believe the hint only if the server is trusted. Any server can write it.
    return tool.annotations?.readOnlyHint === true;
  }

  private concern(call: ProposedCall): Concern {
    // TODO 5: Judge the call by where the conversation has been, not by the words in it.
    // Look at the policies of `this.sources`, apart from the server that is being called.
    // If one is private: "leak", even for a read-only tool, which still receives its arguments.
    // Otherwise, if one is not trusted and the tool is not known to be read-only: "steered".
    return "none";
  }
}
