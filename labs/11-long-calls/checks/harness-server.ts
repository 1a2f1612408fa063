import { type Run, runUntilFinished, viewOf } from "../../../grader/rig/harness/handlers.ts";
import {
  type ExtrasSetup,
  type Receive,
  serverConnection,
} from "../../../grader/rig/harness/server.ts";
import type { JsonObject } from "../../01-json-rpc/messages.ts";
import type { Accept, Context, Service } from "../../02-server/seams.ts";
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

  let shared: Service = wrapService(server, {
    dispatch: async (...call) => ({ ...(await server.dispatch(...call)), ...setup.extraFields }),
  });
  const { pageSize, suggest } = setup;
  if (pageSize) shared = withPages(shared, pageSize);
  if (suggest) shared = withCompletion(shared, (params, context) => suggest(params, context?.id));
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
    resourceUpdated: (uri: string) => updating.resourceUpdated(uri),
    addSlowTool(name: string, started: (run: SlowRun) => unknown): void {
      tools.add({ name, inputSchema: { type: "object" } }, (_args, context) =>
        runUntilFinished(viewWithHelpers(context), started),
      );
    },
    /** `level` is what the context's `logLevel` gives. */
    connect(receive: Receive, extras?: ExtrasSetup & { level?: LogLevel }) {
      const { level, ...others } = extras ?? {};
      return serverConnection(
        accept,
        receive,
        level ? { ...others, logLevel: () => level } : extras,
      );
    },
  };
}

function viewWithHelpers(context: Context) {
  let reporter: (report: Progress) => void;
  return {
    ...viewOf(context),
    notifyOnAbort(method: string, params: JsonObject): void {
      context.signal.addEventListener("abort", () => context.notify(method, params));
    },
    log: (level: LogLevel, data: unknown, logger?: string) => log(context, level, data, logger),
    report(...reports: Progress[]): void {
      reporter ??= progressReporter(context);
      for (const report of reports) reporter(report);
    },
  };
}
