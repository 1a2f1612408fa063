import { ErrorCode, RpcError } from "../01-json-rpc/messages.ts";
import type { Context, Service } from "../02-server/seams.ts";
import { wrapService } from "../02-server/wrap-service.ts";

/** From the least severe to the most. */
export const LOG_LEVELS = [
  "debug",
  "info",
  "notice",
  "warning",
  "error",
  "critical",
  "alert",
  "emergency",
] as const;

export type LogLevel = (typeof LOG_LEVELS)[number];

declare module "../02-server/seams.ts" {
  interface Context {
    /** The least severe level that the client wants at this moment. Absent: it gets no logs. */
    logLevel?: () => LogLevel;
  }
}

/** For handlers: tells the client what is going on, if it wants to know. */
export function log(context: Context, level: LogLevel, data: unknown, logger?: string): void {
  const floor = context.logLevel?.();
  if (!floor || !LOG_LEVELS.slice(LOG_LEVELS.indexOf(floor)).includes(level)) return;
  context.notify("notifications/message", { logger, data, level });
}

export function parseLogLevel(value: unknown): LogLevel {
  for (const level of LOG_LEVELS) if (level === value) return level;
  throw new RpcError(ErrorCode.InvalidParams, "Never heard of that level", { known: LOG_LEVELS });
}

/** Server: remembers the level that one client has set. Make one for each session. */
export function withLogging(service: Service): Service {
  let level: LogLevel = "info";
  return wrapService(service, {
    capabilities: { ...service.capabilities, logging: {} },
    async dispatch(method, params, context) {
      if (method !== "logging/setLevel") {
        return service.dispatch(method, params, { ...context, logLevel: () => level });
      }
      level = parseLogLevel(params.level);
      return {};
    },
  });
}
