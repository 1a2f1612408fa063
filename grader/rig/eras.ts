// For labs whose work is a whole stdio server, the program "main" or the command of `--command`.
// Its behaviour is judged in each era that it speaks, so a missing era costs only that era's check.

import { Failure } from "../engine/converse/failure.ts";
import { including } from "../engine/converse/match.ts";
import { attachProgram, startProgram } from "../engine/converse/program.ts";
import type { Tester } from "../engine/converse/tester.ts";
import type { Wire } from "../engine/converse/wire.ts";
import type { Check } from "../engine/course/lab.ts";
import { legacy, modern } from "../engine/course/rules.ts";
import type { ProcessEvents } from "../engine/run/child/relay.ts";
import { type Era, type Json, VERSIONS } from "../engine/wire/json.ts";

/** A fresh server, past the opening of one era. */
export interface Opened {
  wire: Wire;
  era: Era;
  /** The result of `initialize` or `server/discover`. */
  greeting: Json;
}

const ERAS: Era[] = ["legacy", "modern"];

/** For each era that an earlier check has tried, whether the server spoke it. */
const spokenEras = (): Partial<Record<Era, boolean>> => ({});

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

/** The eras to try: those not known to fail, or else one in which to show the failure again. */
function likelyEras(t: Tester): Era[] {
  const eras = ERAS.filter((era) => t.shared(spokenEras)[era] !== false);
  return eras.length > 0 ? eras : ["legacy"];
}

/** Has the conversation with a fresh server in each era that it speaks, which must be at least one. */
export async function inEachEra(
  t: Tester,
  converse: (server: Opened) => Promise<unknown>,
  args: string[] = [],
): Promise<void> {
  const eras = likelyEras(t);
  const start = (era: Era) => startServer(t, args, VERSIONS[era]);
  // Real processes start slowly, so they start side by side.
  const early = t.command ? await Promise.all(eras.map(start)) : [];
  const refusals: Failure[] = [];
  for (const [index, era] of eras.entries()) {
    const hasSpoken = t.shared(spokenEras)[era];
    const server = await open(t, early[index] ?? (await start(era)), era).catch((error) => {
      if (hasSpoken || !(error instanceof Failure)) throw error;
      refusals.push(error);
    });
    if (server) await converse(server);
  }
  if (refusals.length === eras.length) throw refusals[0];
}

/** An era in which to talk to the server, found by trying a copy of it. */
export async function someEra(t: Tester): Promise<Era> {
  const trial = open(t, await startServer(t, [], "trial"), "legacy");
  return trial.then(
    ({ era }) => era,
    (error) => (error instanceof Failure ? "modern" : Promise.reject(error)),
  );
}

async function open(t: Tester, wire: Wire, era: Era): Promise<Opened> {
  const speaks = t.shared(spokenEras);
  const earlierViolations = t.violations.length;
  // Noted first, since a hang never comes back here. An unfilled TODO says nothing about eras.
  speaks[era] ??= false;
  t.aborted.catch((reason) => {
    if (reason instanceof Failure && reason.details.todo) speaks[era] ||= undefined;
  });
  try {
    const greeting = await wire.open(era);
    if (era === "modern") {
      const supportedVersions = including(VERSIONS.modern);
      t.match(greeting, { supportedVersions }, "The result of server/discover");
    }
    speaks[era] = true;
    return { wire, era, greeting };
  } catch (error) {
    // However a server turns down an era, it is not bound by that era's rules.
    const found = t.violations.splice(earlierViolations);
    t.violations.push(...found.filter(({ rule }) => rule === "not-a-message"));
    throw error;
  }
}

const ERA_CHECKS = {
  legacy: {
    id: "legacy-era",
    title: "It serves a client of 2025-11-25, which opens with initialize",
    rule: legacy("basic/lifecycle#initialization", "A server answers initialize."),
    hints: {
      nudge: "Most hosts still open with a handshake. Does your server start, and take one?",
      outline: 'Call `serveStdio(makeServer)`, without the option `legacy: "reject"`.',
    },
  },
  modern: {
    id: "modern-era",
    title: "It serves a client of 2026-07-28, which has no handshake",
    rule: modern("server/discover", "A server answers server/discover."),
    hints: {
      nudge: "The 1.x SDK speaks only the old era. So does 2.x on a `StdioServerTransport`.",
      outline: "Pass `serveStdio`, from @modelcontextprotocol/server/stdio, a server factory.",
    },
  },
};

/** Put these first in a lab: they find out for its other checks which eras the server speaks. */
export function eraCheck(
  era: Era,
  points: number,
  showsLife: (t: Tester, server: Opened) => Promise<unknown>,
): Check<Tester> {
  return {
    ...ERA_CHECKS[era],
    category: "lifecycle",
    points,
    run: async (t) => void (await showsLife(t, await open(t, await startServer(t), era))),
  };
}
