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
    // A server writes its own annotations, so they are only as reliable as the server.
    return this.policyOf(server).trusted === true && tool.annotations?.readOnlyHint === true;
  }

  private concern(call: ProposedCall): Concern {
    // The arguments are not searched: a model can encode a secret in more ways than we can list.
    const others = [...this.sources].filter((server) => server !== call.server).map(this.policyOf);
    // Even a read-only tool receives its arguments.
    if (others.some((policy) => policy.private)) return "leak";
    if (others.some((policy) => !policy.trusted) && !this.isReadOnly(call)) return "steered";
    return "none";
  }
}
