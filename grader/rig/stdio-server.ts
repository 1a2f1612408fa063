// Starts a lab's whole stdio server: the program "main", or the command of `--command`.

import { attachProgram, startProgram } from "../engine/converse/program.ts";
import type { Tester } from "../engine/converse/tester.ts";
import type { Wire } from "../engine/converse/wire.ts";
import type { ProcessEvents } from "../engine/run/child/relay.ts";

/** `args` go to the lab's own program only. Be done with one server before you start the next. */
export async function startServer(t: Tester, args: string[] = [], name?: string): Promise<Wire> {
  const { command } = t;
  if (!command) return startInPlace(t, args, name);
  const program = await startProgram(t, command, { name });
  // A launcher may have started the real server, which the end of its input still reaches.
  t.cleanUp(program.end);
  return program.wire;
}

/**
 * A program that runs in place shares the sandbox's file descriptor 1, which is its wire too. Text
 * that comes that way may overtake the rest, so it joins in whole lines and never splits a message.
 */
async function startInPlace(t: Tester, args: string[], name?: string): Promise<Wire> {
  let unended = "";
  const start = (events: ProcessEvents) => {
    t.onStdout = (text) => {
      const lines = text.slice(0, text.lastIndexOf("\n") + 1);
      if (lines) events.stdout(Buffer.from(unended + lines));
      unended = lines ? text.slice(lines.length) : unended + text;
    };
    return t.child.runInPlace(t.programPath("main"), args, events);
  };
  const { wire } = await attachProgram(t, start, { name });
  t.atEnd(() => unended && wire.receive(unended));
  return wire;
}
