// For labs whose work is a whole stdio server. Its behaviour is judged in each era that it speaks,
// so a missing era costs only that era's check.

import { Failure } from "../engine/converse/failure.ts";
import { including } from "../engine/converse/match.ts";
import type { Tester } from "../engine/converse/tester.ts";
import type { Wire } from "../engine/converse/wire.ts";
import type { Check } from "../engine/course/lab.ts";
import { legacy, modern } from "../engine/course/rules.ts";
import { type Era, VERSIONS } from "../engine/wire/json.ts";
import { keptServer } from "./kept-server.ts";
import { hasFactoryFailed, type OpenedServer, openServer } from "./opened-server.ts";
import { type ServerStart, startServer } from "./stdio-server.ts";

const ERAS: Era[] = ["legacy", "modern"];

/** For each era that an earlier check has tried, whether the server spoke it. */
const spokenEras = (): Partial<Record<Era, boolean>> => ({});

/** The eras to try: those not known to fail, or else one in which to show the failure again. */
function likelyEras(t: Tester): Era[] {
  const eras = ERAS.filter((era) => t.shared(spokenEras)[era] !== false);
  return eras.length > 0 ? eras : ["legacy"];
}

/**
 * The server's arguments, or a function that prepares what each server starts with, such as a folder.
 * A server of `--command` gets no arguments, so with a list it is one that earlier checks have used.
 */
type Prepare<Start> = string[] | (() => Start | Promise<Start>);
/** `start` is what that function gave for this server. */
type Converse<Start> = (server: OpenedServer, start: Start) => Promise<unknown>;

/** Has the conversation with a server in each era that it speaks, which must be at least one. */
export function inEachEra<Start extends ServerStart>(
  t: Tester,
  converse: Converse<Start>,
  prepare: Prepare<Start> = [],
): Promise<void> {
  return inEras(t, likelyEras(t), converse, prepare);
}

/** Has it once, in the newest era that the server is known to speak. For a long list of cases. */
export function inOneEra<Start extends ServerStart>(
  t: Tester,
  converse: Converse<Start>,
  prepare: Prepare<Start> = [],
): Promise<void> {
  const spoken = ERAS.findLast((era) => t.shared(spokenEras)[era]);
  return inEras(t, spoken ? [spoken] : likelyEras(t), converse, prepare);
}

async function inEras<Start extends ServerStart>(
  t: Tester,
  eras: Era[],
  converse: Converse<Start>,
  prepare: Prepare<Start>,
): Promise<void> {
  const start = async (era: Era) => {
    // With a list, nothing says what `Start` is, so it is any `ServerStart`.
    const how = Array.isArray(prepare) ? ({ args: prepare } as Start) : await prepare();
    const wire =
      t.command && Array.isArray(prepare)
        ? await keptServer(t, t.command, era, VERSIONS[era])
        : await startServer(t, how, VERSIONS[era]);
    return { how, wire };
  };
  // Real processes start slowly, so they start side by side.
  const early = t.command ? await Promise.all(eras.map(start)) : [];
  const refusals: Failure[] = [];
  for (const [index, era] of eras.entries()) {
    const hasSpoken = t.shared(spokenEras)[era];
    const { how, wire } = early[index] ?? (await start(era));
    const server = await open(t, wire, era, how.capabilities).catch((error) => {
      if (hasSpoken || !(error instanceof Failure)) throw error;
      refusals.push(error);
    });
    if (server) await converse(server, how);
  }
  if (refusals.length === eras.length) throw refusals[0];
}

/** Whether the server speaks this era. If no check has found out yet, a copy of it is tried. */
export async function speaksEra(
  t: Tester,
  era: Era,
  prepare?: (t: Tester) => Promise<ServerStart>,
): Promise<boolean> {
  const known = t.shared(spokenEras)[era];
  if (known !== undefined) return known;
  return open(t, await startServer(t, await prepare?.(t), "trial"), era).then(
    () => true,
    (error) => (error instanceof Failure ? false : Promise.reject(error)),
  );
}

/** An era in which to talk to the server. */
export async function someEra(t: Tester): Promise<Era> {
  return (await speaksEra(t, "legacy")) ? "legacy" : "modern";
}

async function open(t: Tester, wire: Wire, era: Era, capabilities?: object): Promise<OpenedServer> {
  const speaks = t.shared(spokenEras);
  const earlierViolations = t.violations.length;
  // Noted first, since a hang never comes back here. An unfilled TODO says nothing about eras.
  speaks[era] ??= false;
  t.aborted.catch((reason) => {
    if (reason instanceof Failure && reason.details.todo) speaks[era] ||= undefined;
  });
  try {
    const server = await openServer(t, wire, era, capabilities);
    if (era === "modern") {
      const supportedVersions = including(VERSIONS.modern);
      t.match(server.greeting, { supportedVersions }, "The result of server/discover");
    }
    speaks[era] = true;
    return server;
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
    nudge: "Most hosts still open with a handshake. Does your server start, and take one?",
    outline: 'Call `serveStdio(makeServer)`, without the option `legacy: "reject"`.',
  },
  modern: {
    id: "modern-era",
    title: "It serves a client of 2026-07-28, which has no handshake",
    rule: modern("server/discover", "A server answers server/discover."),
    nudge: "The 1.x SDK speaks only the old era. So does 2.x on a `StdioServerTransport`.",
    outline: "Pass `serveStdio`, from @modelcontextprotocol/server/stdio, a server factory.",
  },
};

/** Where to look, as `Check.about` says it: the code that starts serving, and the server factory. */
export interface ServerPlaces {
  serving: string;
  factory: string;
}

/** Put these first in a lab: they find out for its other checks which eras the server speaks. */
export function eraCheck(
  era: Era,
  points: number,
  { serving, factory }: ServerPlaces,
  showsLife: (t: Tester, server: OpenedServer) => Promise<unknown>,
  prepare?: (t: Tester) => ServerStart | Promise<ServerStart>,
): Check<Tester> {
  return {
    ...ERA_CHECKS[era],
    category: "lifecycle",
    points,
    about: serving,
    async run(t) {
      const wire =
        t.command && !prepare
          ? await keptServer(t, t.command, era)
          : await startServer(t, await prepare?.(t));
      const server = await open(t, wire, era).catch((error) => {
        if (hasFactoryFailed(wire)) t.about = factory;
        throw error;
      });
      t.about = factory;
      await showsLife(t, server);
    },
  };
}
