// Handlers that are registered with the student's code, and do what the grader tells them to.

import { type JsonObject, RpcError } from "../../../labs/01-json-rpc/messages.ts";
import type { Context } from "../../../labs/02-server/seams.ts";

/** What a handler may throw, given a message. */
const THROWN = {
  Error: (message: string) => new Error(message),
  TypeError: (message: string) => new TypeError(message),
  coded: (message: string) => Object.assign(new Error(message), { code: 23 }),
  text: (message: string) => message,
  null: () => null,
};

/** How a handler ends. It `throws` an Error unless told otherwise, and `refuses` with an RpcError. */
export type Action =
  | { returns: object }
  | { throws: string; as?: keyof typeof THROWN }
  | { refuses: { code: number; message: string; data?: unknown } }
  | "hangs";

/** `Result` is what the student's types ask for. A check may have its reasons to give another. */
export async function carryOut<Result = JsonObject>(told: Action | Promise<Action>) {
  const action = await told;
  if (action === "hangs") return new Promise<never>(() => {});
  if ("returns" in action) return action.returns as Result;
  if ("throws" in action) throw THROWN[action.as ?? "Error"](action.throws);
  throw new RpcError(action.refuses.code, action.refuses.message, action.refuses.data);
}

export type ContextView = ReturnType<typeof viewOf>;

/** A handler's context in a form that can go to the grader. */
export function viewOf(context: Context & { marker?: string }) {
  const { id, meta, client, marker } = context;
  return {
    id,
    meta,
    client,
    marker,
    notify: (method: string, params?: JsonObject) => context.notify(method, params),
    ask: (method: string, params?: JsonObject) => context.ask(method, params),
    isAborted: () => context.signal.aborted,
    onAbort: (tell: () => unknown) => context.signal.addEventListener("abort", () => tell()),
  };
}

/** One run of a handler that goes on until the grader calls `finish`. */
export type Run<View = ContextView> = View & { finish(action: Action): void };

/** The body of such a handler. `view` is `viewOf(context)`, with whatever the lab adds to it. */
export function runUntilFinished<Result, View>(view: View, started: (run: Run<View>) => unknown) {
  return carryOut<Result>(new Promise((finish) => started({ ...view, finish })));
}
