// The grader's end of the in-memory connections that harness/server.ts and harness/client.ts make.

import type { Tester } from "../engine/converse/tester.ts";
import type { Wire } from "../engine/converse/wire.ts";
import type { Json } from "../engine/wire/json.ts";
import type { Role } from "../engine/wire/judge.ts";

const peerOf = (role: Role) => (role === "server" ? "client" : "server");

/**
 * Gives a function that opens one more wire to code that plays `role`. `open` is the harness's, and
 * what it returns is the wire's `remote`. Unless they are named, wires after the first are numbered.
 */
export function connector<Remote extends { deliver(text: string): unknown }, Setup = never>(
  t: Tester,
  role: Role,
  open: (receive: Wire["receive"], setup?: Setup) => Promise<Remote>,
) {
  let count = 0;
  return async (setup?: Setup, name?: string) => {
    const numbered = ++count > 1 ? `${peerOf(role)} ${count}` : undefined;
    const wire = t.wire(role, { name: name ?? numbered });
    const remote = await open(wire.receive, setup);
    return Object.assign(wire.connect(remote.deliver), { remote });
  };
}

/** The params of each message with this method, once the student's code has come to rest. */
export async function paramsSent(t: Tester, wire: Wire, method: string): Promise<Json[]> {
  await t.settle();
  return wire.all({ method }).map(({ params }) => params);
}

/** Fails unless just so many have been sent so far. `when` is like "After one change". */
export async function hasSent(t: Tester, wire: Wire, count: number, method: string, when: string) {
  await t.settle();
  const sent = wire.all({ method });
  const wanted = `the ${peerOf(wire.role)} should have had ${count} of ${method}`;
  t.assert(sent.length === count, `${when}, ${wanted}, but it had ${sent.length}.`, sent[count]);
}

/** Moves a harness's fake clock, with the student's code at rest before and after. */
export async function passTime(t: Tester, clock: { advance(ms: number): unknown }, ms: number) {
  await t.settle();
  t.note(`${ms} ms pass`);
  await clock.advance(ms);
  await t.settle();
}
