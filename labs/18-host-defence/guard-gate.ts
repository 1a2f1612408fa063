import type { ProposedCall } from "../08-chat-host/servers.ts";
import type { Concern, PolicyOf, User } from "./trust.ts";

/** Decides which calls of one conversation may run. */
export class Gate {
  private readonly policyOf: PolicyOf;
  private readonly user: User;
  /** The servers whose text is in the conversation. It stays there until the conversation ends. */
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
    // TODO 4: Return true only if the host can rely on the tool being read-only.
    // Any server can write `readOnlyHint`, so it counts only if the server's policy is `trusted`.
    return tool.annotations?.readOnlyHint === true;
  }

  private concern(call: ProposedCall): Concern {
    // TODO 5: Return the concern about this call, given the servers in `this.sources`.
    // Only servers other than the one being called count, and the text of the call does not matter.
    // It is "leak" if the model has read a private server's data: any tool receives its arguments.
    // Otherwise it is "steered" if the model has read an untrusted server's text, unless the tool
    // is known to be read-only.
    return "none";
  }
}
