// The server of `--command` takes far longer to start than to answer, so checks share one for each
// era. The engine ends them after a failure, and repeats the check on a new one.

import { anyText } from "../engine/converse/match.ts";
import { attachStudentProgram, type ProcessHandle } from "../engine/converse/program.ts";
import type { Tester } from "../engine/converse/tester.ts";
import { MAX_MESSAGES, type Wire } from "../engine/converse/wire.ts";
import type { Command, ProcessEvents } from "../engine/run/child/relay.ts";
import { type Era, fieldsOf, type JsonObject, parseJson } from "../engine/wire/json.ts";

/** How many wires checks have had to kept servers, and the last one that had a handshake. */
const history = (): { wires: number; opened?: Wire } => ({ wires: 0 });

export async function keptServer(
  t: Tester,
  command: Command,
  era: Era,
  name?: string,
): Promise<Wire> {
  const past = t.shared(history);
  const [greeting] = past.opened?.all({ result: { protocolVersion: anyText } }) ?? [];
  async function start(events: ProcessEvents): Promise<ProcessHandle> {
    const { handle, isNew } = await t.child.keep(era, command, events);
    if (isNew) return handle;
    t.isOnUsedServer = true;
    return era === "legacy" && greeting ? pastHandshake(handle, greeting, events) : handle;
  }
  // A client never uses an id twice on one connection.
  const idsAbove = past.wires++ * MAX_MESSAGES;
  const { wire } = await attachStudentProgram(t, start, { name, idsAbove });
  if (era === "legacy") past.opened = wire;
  return wire;
}

/** A connection has one handshake. A later check gets the answer that the server gave then. */
function pastHandshake(
  handle: ProcessHandle,
  greeting: JsonObject,
  events: ProcessEvents,
): ProcessHandle {
  function write(line: Uint8Array | string): void {
    const { id, method } = fieldsOf(parseJson(String(line)));
    if (method === "initialize") {
      events.stdout(Buffer.from(`${JSON.stringify({ ...greeting, id })}\n`));
    } else if (method !== "notifications/initialized") handle.write(line);
  }
  return { ...handle, write };
}
