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
  // #region TODO 4: Send `notifications/message` with `context.notify`, if the client wants it.
  // It does when `context.logLevel` exists, and `level` is at least as severe as what that gives.
  const wanted = context.logLevel?.();
  if (!wanted || LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(wanted)) return;
  context.notify("notifications/message", { level, logger, data });
  // #endregion
}

export function parseLogLevel(value: unknown): LogLevel {
  // #region TODO 4: Return the value if it is one of LOG_LEVELS. Else throw InvalidParams.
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
      // #region TODO 4: `logging/setLevel` sets `level` from `params.level`, and gives `{}`.
      // Pass any other method on to `service`, with a `logLevel` added to its context. A new
      // level applies at once, also to calls that are already running.
      if (method !== "logging/setLevel") {
        return service.dispatch(method, params, { ...context, logLevel: () => level });
      }
      level = parseLogLevel(params.level);
      return {};
      // #endregion
    },
  });
}
