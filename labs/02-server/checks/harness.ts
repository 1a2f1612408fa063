import { type Action, carryOut } from "../../../grader/rig/harness/handlers.ts";
import { type Receive, serverConnection } from "../../../grader/rig/harness/server.ts";
import type { RequestId } from "../../01-json-rpc/messages.ts";
import { classicPolicy, specPolicy, type ToolErrorPolicy } from "../policy.ts";
import type { Context, Listener, Service } from "../seams.ts";
import { Server, type ServerOptions } from "../server.ts";
import { respond, Session } from "../session.ts";

export type Kind = "tools" | "resources" | "templates" | "prompts";
export type Setup = Omit<ServerOptions, "policy"> & {
  policy?: ToolErrorPolicy | "classic" | "spec";
};

export type SeenContext = Omit<Context, "signal" | "ask"> & { aborted: boolean };

/** The grader's side of a handler. `inputs` is what the handler was given before its context. */
type Fixture = (inputs: unknown[], context: SeenContext) => Action;

/** What `respond` makes of work that ends like this, as text. */
export async function respondTo(id: RequestId, action: Action): Promise<string> {
  return JSON.stringify(await respond(id, () => carryOut(action))) ?? "";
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
      registries[kind].add(withOwnSchema(definition), standIn(fixture) as never);
    },
    /** A tool whose handler throws before it has returned any promise. */
    addBrokenTool(definition: object, message: string): void {
      tools.add(withOwnSchema(definition), () => {
        throw new Error(message);
      });
    },
    /** Adds them all before any promise or timer can run. Their handlers report nothing. */
    addAtOnce(kind: Kind, definitions: object[]): void {
      for (const each of definitions)
        registries[kind].add(withOwnSchema(each), (() => ({ content: [] })) as never);
    },
    /** Later labs and applications add to the method table like this. */
    addMethod(method: string, fixture: Fixture): void {
      server.methods.set(method, standIn(fixture));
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

/** What comes from a check may be frozen, and the validator in matching.ts writes into a schema. */
function withOwnSchema(definition: object): never {
  if (!("inputSchema" in definition)) return definition as never;
  return Object.freeze({
    ...definition,
    inputSchema: structuredClone(definition.inputSchema),
  }) as never;
}
