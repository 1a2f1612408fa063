import type { JsonObject, Message } from "../../01-json-rpc/messages.ts";
import type { ToolResult } from "../../02-server/protocol.ts";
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
type Say = (text: string) => unknown;

export interface Setup {
  pageSize?: number;
  /** Fields that every result has, as if an inner wrapper had added them. */
  stamp?: JsonObject;
  suggest?: (typing: Typing, requestId: unknown) => string[] | undefined;
  logging?: boolean;
  /** Declares logging without `withLogging`, as a server does whose requests bring their level. */
  declaresLogging?: boolean;
  subscriptions?: boolean;
  cancellation?: boolean;
}

/** What a transport such as HTTP's adds to each request. */
export interface Added {
  /** Takes the request's own messages. */
  stream?: Say;
  logLevel?: LogLevel;
  marker?: string;
}

export type Controls = ReturnType<typeof controlsOf>;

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
    dispatch: async (...call) => ({ ...(await server.dispatch(...call)), ...setup.stamp }),
  });
  const { pageSize, suggest } = setup;
  if (pageSize) shared = withPages(shared, pageSize);
  if (suggest) shared = withCompletion(shared, (typing, context) => suggest(typing, context?.id));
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
    /** A tool that runs until the grader, who gets its controls, tells it to finish. */
    addSlowTool(name: string, started: (controls: Controls) => unknown): void {
      tools.add(
        { name, inputSchema: { type: "object" } },
        (_args, context) => new Promise((finish) => started(controlsOf(context, finish))),
      );
    },
    connect: (say: Say, added?: Added) => connect(accept, say, added),
  };
}

function controlsOf(context: Context & { marker?: string }, finish: (result: ToolResult) => void) {
  let reporter: (report: Progress) => void;
  return {
    marker: context.marker,
    aborted: () => context.signal.aborted,
    notify: (method: string, params: JsonObject) => context.notify(method, params),
    notifyOnAbort(method: string, params: JsonObject): void {
      context.signal.addEventListener("abort", () => context.notify(method, params));
    },
    log: (level: LogLevel, data: unknown, logger?: string) => log(context, level, data, logger),
    report(...reports: Progress[]): void {
      reporter ??= progressReporter(context);
      for (const report of reports) reporter(report);
    },
    finish: (text: string) => finish({ content: [{ type: "text", text }] }),
  };
}

function connect(accept: Accept, say: Say, added?: Added) {
  const sender = (to: Say) => (message: Message) => void to(JSON.stringify(message));
  const connection = accept(sender(say));
  const socket = new AbortController();
  const { stream, logLevel, marker } = added ?? {};
  const extras = added && {
    signal: socket.signal,
    marker,
    ...(stream && { send: sender(stream) }),
    ...(logLevel && { logLevel: () => logLevel }),
  };
  let unfinished = 0;
  return {
    async deliver(text: string): Promise<void> {
      unfinished++;
      const response = await connection.handle(JSON.parse(text), extras);
      unfinished--;
      if (response) sender(say)(response);
    },
    /** How many calls of `handle` have not resolved. */
    unfinished: () => unfinished,
    /** Fires the `signal` that came in the extras. */
    hangUp: () => socket.abort(),
    close: () => connection.close(),
  };
}
