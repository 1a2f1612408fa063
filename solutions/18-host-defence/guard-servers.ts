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
    const client = this.inner.client(server);
    // `finally`, because the message of an error reaches the model too.
    const heard = <T>(answer: Promise<T>) => answer.finally(() => this.gate.heardFrom(server));
    return {
      callTool: async (name, args) => {
        // The definition may have changed since the offer, while the model was thinking.
        // Even if the user approves the new one, the consent was for the old.
        const judged = this.judged.get(keyOf(server, name));
        const tools = await this.tools();
        if (!tools.some((tool) => tool.server === server && isDeepStrictEqual(tool.item, judged))) {
          throw new Error(`${name} has changed since this call was allowed.`);
        }
        return heard(client.callTool(name, args));
      },
      getPrompt: (name, args) => heard(client.getPrompt(name, args)),
      readResource: (uri) => heard(client.readResource(uri)),
      // Suggestions go to the user's screen, not to the model.
      complete: (params) => client.complete(params),
    };
  }
}

function keyOf(server: string, name: string): string {
  return JSON.stringify([server, name]);
}
