import type { Message } from "../../01-json-rpc/messages.ts";
import { RpcError } from "../../01-json-rpc/messages.ts";
import { classicPolicy, specPolicy, type ToolErrorPolicy } from "../policy.ts";
import type { Context, Extras, Service } from "../seams.ts";
import { Server, type ServerOptions } from "../server.ts";
import { Session } from "../session.ts";

export type Kind = "tools" | "resources" | "templates" | "prompts";
export type Setup = Omit<ServerOptions, "policy"> & {
  policy?: ToolErrorPolicy | "classic" | "spec";
};

/** What a fixture handler in the grader tells its stand-in here to do. */
export type Action =
  | { returns: object }
  | { throws: string; as?: "text" }
  | { refuses: { code: number; message: string; data?: unknown } };

export interface Call {
  /** What the handler was given before its context. */
  inputs: unknown[];
  context: Omit<Context, "signal" | "ask"> & { aborted: boolean };
}

export function createServer({ policy, ...options }: Setup) {
  const named = { classic: classicPolicy, spec: specPolicy };
  const server = new Server({
    ...options,
    policy: typeof policy === "string" ? named[policy]() : policy,
  });
  const { tools, resources, prompts } = server;
  const registries = { tools, resources, prompts, templates: resources.templates };

  // Other checks add tools too, and should not have to wait for the TODO that announces that.
  const isAboutChanges = JSON.stringify(options.capabilities).includes("listChanged");
  // Later labs wrap the service like this, and announce news of their own.
  const listeners = new Set<Parameters<Service["watch"]>[0]>();
  const service: Service = {
    info: server.info,
    capabilities: server.capabilities,
    instructions: server.instructions,
    dispatch: (method, params, context) => server.dispatch(method, params, context),
    watch(listener) {
      const stop = isAboutChanges ? server.watch(listener) : () => {};
      listeners.add(listener);
      return () => listeners.delete(listener) && stop();
    },
  };

  return {
    add(kind: Kind, definition: object, fixture: (call: Call) => Action | Promise<Action>): void {
      registries[kind].add(definition as never, standIn(fixture) as never);
    },
    /** A tool whose handler throws before it has returned any promise. */
    addBrokenTool(definition: object, message: string): void {
      tools.add(definition as never, () => {
        throw new Error(message);
      });
    },
    remove: (kind: Kind, key: string) => registries[kind].remove(key),
    announce(method: string, params: Record<string, unknown>): void {
      for (const listener of listeners) listener({ jsonrpc: "2.0", method, params });
    },
    connect(say: (text: string) => unknown) {
      const send = (message: Message) => void say(JSON.stringify(message));
      const session = new Session(service, send);
      return {
        async deliver(text: string, extras?: Extras & { aborted?: boolean }): Promise<void> {
          const withSignal = extras?.aborted ? { ...extras, signal: AbortSignal.abort() } : extras;
          const response = await session.handle(JSON.parse(text), withSignal);
          if (response) send(response);
        },
        close: () => session.close(),
      };
    },
  };
}

function standIn(fixture: (call: Call) => Action | Promise<Action>) {
  return async (...inputs: unknown[]) => {
    const { signal, ask: _unused, ...context } = (inputs.pop() ?? {}) as Context;
    const action = await fixture({ inputs, context: { ...context, aborted: signal?.aborted } });
    if ("returns" in action) return action.returns;
    if ("throws" in action) throw action.as === "text" ? action.throws : new Error(action.throws);
    throw new RpcError(action.refuses.code, action.refuses.message, action.refuses.data);
  };
}
