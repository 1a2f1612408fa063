import { isDeepStrictEqual } from "node:util";
import type { Tool } from "@modelcontextprotocol/client";
import type { Consent, Owned, ServerClient, Servers } from "../08-chat-host/servers.ts";
import { Gate } from "./guard-gate.ts";
import { onlyNeeded, withoutShadows } from "./guard-offer.ts";
import { Pins } from "./guard-pins.ts";
import type { PinStore, PolicyOf, User } from "./trust.ts";

/** Sits between lab 08's ChatHost and its Fleet. Make one for each conversation. */
export class GuardedServers implements Servers {
  private readonly inner: Servers;
  private readonly policyOf: PolicyOf;
  private readonly pins: Pins;
  private readonly gate: Gate;
  /** For each tool, by `keyOf`: the definition that its latest consent was decided for. */
  private readonly judged = new Map<string, Tool>();

  constructor(inner: Servers, policyOf: PolicyOf, user: User, store: PinStore) {
    this.inner = inner;
    this.policyOf = policyOf;
    this.pins = new Pins(store, user);
    this.gate = new Gate(policyOf, user);
  }

  consent: Consent = (call) => {
    this.judged.set(keyOf(call.server, call.tool.name), call.tool);
    return this.gate.consent(call);
  };

  prompts: Servers["prompts"] = () => this.inner.prompts();
  resources: Servers["resources"] = () => this.inner.resources();
  templates: Servers["templates"] = () => this.inner.templates();

  async tools(): Promise<Owned<Tool>[]> {
    const genuine = withoutShadows(await this.inner.tools(), this.policyOf);
    const approved: Owned<Tool>[] = [];
    for (const tool of onlyNeeded(genuine, this.policyOf)) {
      if (await this.pins.approves(tool)) approved.push(tool);
    }
    return approved;
  }

  client(server: string): ServerClient {
    // TODO 6: Make this client safe in two ways. Requests, results and errors pass unchanged.
    // First, `this.gate` must know of this server whenever any text from it can reach the model.
    // Suggestions go only to the user's screen, and do not count.
    // Second, a definition can change between the offer and the call, while the model is thinking.
    // Consent for one definition does not cover another, even one that the user has approved since.
    // So a call is sent only if this server's tool in `this.tools()` still equals the one in
    // `this.judged`. Otherwise it throws.
    const client = this.inner.client(server);
    return {
      callTool: async (name, args) => {
        const result = await client.callTool(name, args);
        this.gate.heardFrom(server);
        return result;
      },
      getPrompt: (name, args) => client.getPrompt(name, args),
      readResource: (uri) => client.readResource(uri),
      complete: (params) => client.complete(params),
    };
  }
}

function keyOf(server: string, name: string): string {
  return JSON.stringify([server, name]);
}
