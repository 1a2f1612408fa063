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
    return !!(this.policyOf(server).trusted && tool.annotations?.readOnlyHint);
  }

  private concern(call: ProposedCall): Concern {
    const others = [...this.sources].filter((s) => s !== call.server).map((s) => this.policyOf(s));
    if (others.some((policy) => policy.private)) return "leak";
    return this.isReadOnly(call) || others.every((policy) => policy.trusted) ? "none" : "steered";
  }
}
