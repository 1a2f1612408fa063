import { type Action, carryOut } from "../../../grader/rig/harness/handlers.ts";
import { type Receive, serverConnection } from "../../../grader/rig/harness/server.ts";
import { classicPolicy, specPolicy, type ToolErrorPolicy } from "../policy.ts";
import type { Context, Listener, Service } from "../seams.ts";
import { Server, type ServerOptions } from "../server.ts";
import { Session } from "../session.ts";

export type Kind = "tools" | "resources" | "templates" | "prompts";
export type Setup = Omit<ServerOptions, "policy"> & {
  policy?: ToolErrorPolicy | "classic" | "spec";
};

export type SeenContext = Omit<Context, "signal" | "ask"> & { aborted: boolean };

/** The grader's side of a handler. `inputs` is what the handler was given before its context. */
type Fixture = (inputs: unknown[], context: SeenContext) => Action;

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
  // Later labs wrap the service like this, and announce changes of their own.
  const listeners = new Set<Listener>();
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
    add(kind: Kind, definition: object, fixture: Fixture): void {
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
    connect: (receive: Receive) => serverConnection((send) => new Session(service, send), receive),
  };
}

/** A handler of any kind, which reports each call to the fixture and does what that says. */
function standIn(fixture: Fixture) {
  return async (...inputs: unknown[]) => {
    const given = (inputs.pop() ?? {}) as Context;
    const { signal, ask: _unused, ...fields } = given;
    const notify: Context["notify"] = (...args) => given.notify(...args);
    return carryOut(fixture(inputs, { ...fields, notify, aborted: signal?.aborted }));
  };
}
