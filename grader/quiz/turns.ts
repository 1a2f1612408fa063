// The vocabulary in which the conversations are written.

import type { Role } from "../engine/wire/judge.ts";

/** New values by path, such as `{ "result>content": "hi" }`. Undefined removes. Text replaces all. */
export type Fault = Record<string, unknown> | string;

export interface Turn {
  from: Role;
  /** Absent: a correct peer sends nothing here, so the turn shows only when it is the fault. */
  message?: object;
  /** Why the correct message is correct. */
  why: string;
  faults: Fault[];
}

function speaker(from: Role) {
  return (body: object, why: string, ...faults: Fault[]): Turn => ({
    from,
    message: { jsonrpc: "2.0", ...body },
    why,
    faults,
  });
}

export const client = speaker("client");
export const server = speaker("server");

export function serverSaysNothing(...faults: Fault[]): Turn {
  return { from: "server", why: "", faults };
}

/** The text that a turn puts on the wire, if any. */
export function textOf({ message }: Turn, fault?: Fault): string | undefined {
  if (typeof fault === "string") return fault;
  if (!fault) return message && JSON.stringify(message);
  // A copy through JSON, so that a value used in two places is changed in only one.
  const copy = JSON.parse(JSON.stringify(message ?? { jsonrpc: "2.0" }));
  for (const [path, value] of Object.entries(fault)) {
    const keys = path.split(">");
    const last = keys.pop() ?? "";
    keys.reduce((parent, key) => parent[key], copy)[last] = value;
  }
  return JSON.stringify(copy);
}
