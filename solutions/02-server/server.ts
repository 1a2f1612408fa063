import { notification } from "../01-json-rpc/jsonrpc.ts";
import { ErrorCode, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import { specPolicy, type ToolErrorPolicy } from "./policy.ts";
import { Prompts } from "./prompts.ts";
import type { Feature, Implementation, ServerCapabilities } from "./protocol.ts";
import { Resources } from "./resources.ts";
import type { Context, Listener, MethodTable, Service } from "./seams.ts";
import { Tools } from "./tools.ts";

export interface ServerOptions {
  info: Implementation;
  /** A feature is served only if it is declared here. */
  capabilities: ServerCapabilities;
  instructions?: string;
  /** The only tools that may run. Absent: all of them. Empty: none. */
  allow?: readonly string[];
  policy?: ToolErrorPolicy;
}

/** Tools, resources and prompts behind one method table. */
export class Server implements Service {
  readonly info: Implementation;
  readonly capabilities: ServerCapabilities;
  readonly instructions?: string;
  readonly tools: Tools;
  readonly resources = new Resources(() => this.changed("resources"));
  readonly prompts = new Prompts(() => this.changed("prompts"));
  readonly methods: MethodTable = new Map();
  private readonly listeners = new Set<Listener>();

  constructor({ info, capabilities, instructions, allow, policy = specPolicy() }: ServerOptions) {
    this.info = info;
    this.capabilities = capabilities;
    this.instructions = instructions;
    this.tools = new Tools(policy, allow, () => this.changed("tools"));

    const { methods, tools, resources, prompts } = this;
    if (capabilities.tools) {
      methods.set("tools/list", () => tools.list());
      methods.set("tools/call", (params, context) => tools.call(params, context));
    }
    if (capabilities.resources) {
      methods.set("resources/list", () => resources.list());
      methods.set("resources/templates/list", () => resources.listTemplates());
      methods.set("resources/read", (params, context) => resources.read(params, context));
    }
    if (capabilities.prompts) {
      methods.set("prompts/list", () => prompts.list());
      methods.set("prompts/get", (params, context) => prompts.render(params, context));
    }
  }

  async dispatch(method: string, params: JsonObject, context: Context): Promise<JsonObject> {
    // #region TODO A3: Answer with the handler that `this.methods` has for the method.
    // A method that has no handler is MethodNotFound.
    const handler = this.methods.get(method);
    if (!handler) throw new RpcError(ErrorCode.MethodNotFound, `Unknown method: ${method}`);
    return handler(params, context);
    // #endregion
  }

  watch(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  private changed(feature: Feature): void {
    if (this.listeners.size > 0) this.announce(feature);
  }

  private announce(feature: Feature): void {
    // #region TODO A8: Tell all of `this.listeners` that the list of this feature has changed.
    // The notification is `notifications/<feature>/list_changed`. A server may send it only if it
    // declared `listChanged` for that feature.
    if (!this.capabilities[feature]?.listChanged) return;
    const change = notification(`notifications/${feature}/list_changed`);
    for (const listener of this.listeners) listener(change);
    // #endregion
  }
}
