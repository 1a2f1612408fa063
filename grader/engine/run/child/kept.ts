// Processes that stay from one check to the next, because they are slow to start.

import { type Command, launch, type ProcessEvents } from "./relay.ts";

interface Kept {
  handle: ReturnType<typeof launch>;
  /** Those of the check that asked for it last. */
  events: ProcessEvents;
}

const running = new Map<string, Kept>();
const endings: (() => void)[] = [];

/** The process of this name. It is started if it is not running. */
export function keep(name: string, command: Command, events: ProcessEvents) {
  const known = running.get(name);
  if (known) return { handle: Object.assign(known, { events }).handle, isNew: false };
  const relayed: ProcessEvents = {
    stdout: (chunk) => kept.events.stdout(chunk),
    stderr: (chunk) => kept.events.stderr(chunk),
    exit(how) {
      if (running.get(name) === kept) running.delete(name);
      kept.events.exit(how);
    },
  };
  const kept: Kept = { handle: launch(command, relayed, endings), events };
  running.set(name, kept);
  return { handle: kept.handle, isNew: true };
}

export function endKept(): void {
  // A launcher may have started the real server, which the end of its input still reaches.
  for (const { handle } of running.values()) handle.end();
  for (const end of endings.splice(0)) end();
  running.clear();
}
