import { ErrorCode, RpcError } from "../01-json-rpc/messages.ts";
import type { LogLevel } from "../02-server/later-types.ts";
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
] as const satisfies LogLevel[];

export type { LogLevel };

/** For handlers: tells the client what is going on, if it wants to know. */
export function log(context: Context, level: LogLevel, data: unknown, logger?: string): void {
  // #region TODO 4: Send the client a `notifications/message` for this request, if it wants this level.
  // `context.logLevel` gives the least severe level that it wants. If the context has no
  // `logLevel`, the client wants no logs.
  const wanted = context.logLevel?.();
  if (!wanted || LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(wanted)) return;
  context.notify("notifications/message", { level, logger, data });
  // #endregion
}

export function parseLogLevel(value: unknown): LogLevel {
  // #region TODO 4: Return the value as a log level. Any value outside LOG_LEVELS is InvalidParams.
  const level = LOG_LEVELS.find((known) => known === value);
  if (level) return level;
  throw new RpcError(ErrorCode.InvalidParams, `A log level is one of ${LOG_LEVELS.join(", ")}`);
  // #endregion
}

/** Wraps a Service: remembers the level that one client has set. Make one for each session. */
export function withLogging(service: Service): Service {
  let level: LogLevel = "info";
  return wrapService(service, {
    capabilities: { ...service.capabilities, logging: {} },
    async dispatch(method, params, context) {
      // #region TODO 4: Serve `logging/setLevel`, and let `service` answer every other method.
      // Handlers find this client's level through `context.logLevel`. A new level applies at once,
      // also to calls that are already running.
      if (method !== "logging/setLevel") {
        return service.dispatch(method, params, { ...context, logLevel: () => level });
      }
      level = parseLogLevel(params.level);
      return {};
      // #endregion
    },
  });
}
