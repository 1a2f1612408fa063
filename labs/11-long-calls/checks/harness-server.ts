import { frozenLike } from "../../../grader/rig/harness/frozen.ts";
import { type Run, runUntilFinished, viewOf } from "../../../grader/rig/harness/handlers.ts";
import {
  type ExtrasSetup,
  type Receive,
  serverConnection,
} from "../../../grader/rig/harness/server.ts";
import type { JsonObject, Message } from "../../01-json-rpc/messages.ts";
import type { Accept, Context, Extras, Listener, Service } from "../../02-server/seams.ts";
import { Server } from "../../02-server/server.ts";
import { Session } from "../../02-server/session.ts";
import { wrapService } from "../../02-server/wrap-service.ts";
import { withCancellation } from "../cancellation.ts";
import { type Typing, withCompletion } from "../completion.ts";
import { type LogLevel, log, withLogging } from "../logging.ts";
import { withPages } from "../pages.ts";
import { progressReporter } from "../progress.ts";
import { withSubscriptions, withUpdates } from "../resource-updates.ts";
import type { Progress } from "../wrap-link.ts";

export type Kind = "tools" | "prompts" | "resources" | "templates";

export interface Setup {
  pageSize?: number;
  /** Fields that every result has, as if an inner wrapper had added them. */
  extraFields?: JsonObject;
  suggest?: (params: Typing, requestId: unknown) => string[] | undefined;
  logging?: boolean;
  /** Declares logging without `withLogging`, as a server does whose requests bring their level. */
  declaresLogging?: boolean;
  subscriptions?: boolean;
  cancellation?: boolean;
}

export type SlowRun = Run<ReturnType<typeof viewWithHelpers>>;

export function createServer(setup: Setup) {
  const server = new Server({
    info: { name: "long-calls", version: "1.0.0" },
    capabilities: {
      tools: { listChanged: true },
      resources: { listChanged: true },
      prompts: {},
      ...(setup.declaresLogging && { logging: {} }),
    },
  });
  const { tools, prompts, resources } = server;
  const registries = { tools, prompts, resources, templates: resources.templates };

  const watchers = new Set<Listener>();
  let shared: Service = wrapService(server, {
    watch(listener) {
      watchers.add(listener);
      return server.watch(listener);
    },
    dispatch: async (...call) =>
      frozenLike(setup, { ...(await server.dispatch(...call)), ...setup.extraFields }),
  });
  const { pageSize, suggest } = setup;
  if (pageSize) shared = withPages(shared, pageSize);
  if (suggest) {
    shared = withCompletion(shared, async (params, context) =>
      frozenLike(setup, await suggest(params, context?.id)),
    );
  }
  const updating = withUpdates(shared);

  const sessions: Accept = (send) => {
    const service = setup.subscriptions ? withSubscriptions(updating) : shared;
    return new Session(setup.logging ? withLogging(service) : service, send);
  };
  const accept = setup.cancellation ? withCancellation(sessions) : sessions;

  return {
    add(kind: Kind, definitions: object[]): void {
      for (const each of definitions) registries[kind].add(each as never, (() => ({})) as never);
    },
    remove: (kind: Kind, key: string) => registries[kind].remove(key),
    resourceUpdated(...uris: string[]): void {
      for (const uri of uris) updating.resourceUpdated(uri);
    },
    /** News of any kind, as a later lab might send it. */
    announce(method: string, params?: JsonObject): void {
      for (const watcher of watchers) watcher({ jsonrpc: "2.0", method, params });
    },
    /** A method of its own, with a handler like that of a slow tool. */
    addSlowMethod(method: string, started: (run: SlowRun) => unknown): void {
      server.methods.set(method, (_params, context) =>
        runUntilFinished(viewWithHelpers(context), started),
      );
    },
    addSlowTool(name: string, started: (run: SlowRun) => unknown): void {
      tools.add({ name, inputSchema: { type: "object" } }, (_args, context) =>
        runUntilFinished(viewWithHelpers(context), started),
      );
    },
    /** `level` is what the context's `logLevel` gives. */
    connect(receive: Receive, extras?: ExtrasSetup & { level?: LogLevel }) {
      const { level, ...others } = extras ?? {};
      const defaults = level ? { ...others, logLevel: () => level } : extras;
      const connection = serverConnection(accept, receive, defaults);
      return {
        ...connection,
        /** As when the messages come in one chunk: nothing else runs in between. */
        deliverTogether(texts: string[]): void {
          for (const text of texts) void connection.deliver(text);
        },
      };
    },
  };
}

function viewWithHelpers(context: Context) {
  let reporter: (report: Progress) => void;
  return {
    ...viewOf(context),
    /** Sends any message the way that lab 12 sends a question. */
    send: (message: object) => (context as Extras).send?.(message as Message),
    notifyOnAbort(method: string, params: JsonObject): void {
      context.signal.addEventListener("abort", () => context.notify(method, params));
    },
    log(...messages: { level: LogLevel; data: unknown; logger?: string }[]): void {
      for (const { level, data, logger } of messages) log(context, level, data, logger);
    },
    report(...reports: Progress[]): void {
      reporter ??= progressReporter(context);
      for (const report of reports) reporter(report);
    },
  };
}
