// Starts a lab's whole stdio server: the program "main", or the command of `--command`.

import { awkwardTexts } from "../engine/converse/awkward.ts";
import { attachProgram, type ProcessHandle, startProgram } from "../engine/converse/program.ts";
import type { AwkwardCase, Tester } from "../engine/converse/tester.ts";
import type { Wire } from "../engine/converse/wire.ts";
import type { Start } from "../engine/run/child/in-place.ts";
import type { Command, ProcessEvents } from "../engine/run/child/relay.ts";
import { parseJson } from "../engine/wire/json.ts";

/** `args` and `cwd` go to the lab's own program only. `env` also goes to that of `--command`. */
export interface ServerStart extends Start {
  /** What the client declares when `inEachEra` or `inOneEra` opens the server. */
  capabilities?: object;
}

/** A list is the arguments. Be done with one server before you start the next. */
export async function startServer(
  t: Tester,
  how: string[] | ServerStart = {},
  name?: string,
): Promise<Wire> {
  const start = Array.isArray(how) ? { args: how } : how;
  const { command } = t;
  if (!command) return (await attachProgram(t, (it) => startInPlace(t, start, it), { name })).wire;
  const program = await startProgram(t, commandFor(command, start), { name });
  // A launcher may have started the real server, which the end of its input still reaches.
  t.cleanUp(program.end);
  return program.wire;
}

/** Starts it with no wire, for a client that reads the bytes itself. */
export function launchServer(
  t: Tester,
  how: ServerStart,
  events: ProcessEvents,
): Promise<ProcessHandle> {
  return t.command
    ? t.child.launch(commandFor(t.command, how), events)
    : startInPlace(t, how, events);
}

function commandFor(command: Command, { env }: ServerStart): Command {
  return { ...command, env: { ...command.env, ...env } };
}

/** Awkward texts for a tool's argument, without those at which a library may fail by itself. */
export function awkwardArguments(t: Tester, longest: number): AwkwardCase<string>[] {
  const long = `${t.random.plainText()} `.padEnd(longest, "-").concat("end");
  const texts = awkwardTexts(t)
    // Some SDKs parse an argument that looks like JSON, and some line readers stop at U+2028.
    .filter(({ value }) => !t.command || parseJson(value) === undefined)
    .map(({ what, value }) => ({ what, value: value.replace("\u2028", "") }));
  return [
    ...texts,
    { what: "a text of only white space", value: " \t\u00a0 " },
    {
      what: "a text with markup and control characters",
      value: "<b>&amp;</b> \\n \u001b[1m\u0007",
    },
    { what: `a text of ${long.length} characters`, value: long },
  ];
}

/** Values that a schema for a string refuses. Some SDKs convert all but a list by themselves. */
export function nonStrings(t: Tester, text: string): unknown[] {
  return t.command ? [undefined, [text]] : [undefined, [text], 7, true, null, { text }];
}

/**
 * A program that runs in place shares the sandbox's file descriptor 1, which is its wire too. Text
 * that comes that way may overtake the rest, so it joins in whole lines and never splits a message.
 */
async function startInPlace(t: Tester, how: ServerStart, events: ProcessEvents) {
  let unended = "";
  t.onStdout = (text) => {
    const lines = text.slice(0, text.lastIndexOf("\n") + 1);
    if (lines) events.stdout(Buffer.from(unended + lines));
    unended = lines ? text.slice(lines.length) : unended + text;
  };
  t.atEnd(() => unended && events.stdout(Buffer.from(`${unended}\n`)));
  const { args, env, cwd } = how;
  return t.child.runInPlace(t.programPath("main"), { args, env, cwd }, events);
}
