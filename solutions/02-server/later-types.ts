// Given: the types of the fields that later labs fill in. You need none of them before lab 11.

import type { JsonObject } from "../01-json-rpc/messages.ts";

/** Lab 11: how far a request has come. `progress` rises; `total` is absent while nobody knows it. */
export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

/** Lab 11: how severe a log message is. */
export type LogLevel =
  "debug" | "info" | "notice" | "warning" | "error" | "critical" | "alert" | "emergency";

/** Lab 15: what a handler learns from the round before. In the first round, that is nothing. */
export interface Round {
  /** The client's answers, under the keys of their questions. */
  responses: Record<string, JsonObject>;
  /** What the handler gave as its `requestState`. */
  state?: unknown;
}

/** Lab 16: what every message about a task says. */
export interface TaskSummary extends JsonObject {
  taskId: string;
  status: "working" | "input_required" | "completed" | "failed" | "cancelled";
  statusMessage?: string;
  /** ISO 8601, as is `lastUpdatedAt`. */
  createdAt: string;
  lastUpdatedAt: string;
  /** How long after `createdAt` the server may forget the task. null: never. */
  ttlMs: number | null;
  pollIntervalMs?: number;
}

/** Lab 17: who is asking. It holds no token, so no handler can pass one on. */
export interface Caller {
  /** The token's `sub`. It stays the same when the user gets a new token. */
  subject: string;
  scopes: string[];
  /** Identifies the token, but cannot be used as a token. */
  fingerprint: string;
}
