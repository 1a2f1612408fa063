// Runs the probes of one era. If one of them kills the server, the rest get a new process.

import { fieldsOf, type Json, META, VERSIONS } from "../../engine/wire/json.ts";
import type { Connection, Reply } from "../connect/connection.ts";
import type { Connector } from "../connect/connector.ts";
import { endFinding, isCrash } from "../connect/ending.ts";
import { greet } from "../connect/handshake.ts";
import { errorRule, type Finding } from "../findings.ts";
import { type Output, type Probe, type Server, STAGES } from "./probe.ts";
import { secondClient } from "./probes/clients.ts";
import { endOfHandshake } from "./probes/notifications.ts";
import type { Surface } from "./result.ts";
import { spell } from "./values.ts";

/** How many different things may kill a server before doctor stops starting it again. */
const MAX_CAUSES = 3;

const crash = errorRule("crash", "server", {
  says: "Every request gets a response.",
  link: "https://www.jsonrpc.org/specification#response_object",
});

export interface EraResult {
  surface: Surface;
  notes: string[];
  /** The findings that count only if the server has no handshake. The connector has the others. */
  unlessHandshake: Finding[];
}

export async function runProbes(
  probes: Probe[],
  connector: Connector,
  given: Pick<Server, "greeting" | "promisedVersions" | "calls">,
): Promise<EraResult> {
  let { connection } = given.greeting;
  const { era } = connection;
  const capabilities = fieldsOf(given.greeting.result?.capabilities);
  const surface = surfaceOf(given.greeting);
  const version = surface.protocolVersion;
  const result: EraResult = { surface, notes: [], unlessHandshake: [] };
  const facts = new Map<Probe, unknown>();
  const causes = new Set<string>();
  let hasEnded = false;

  /** Runs a probe, and first those that it needs, unless that has been done. */
  async function factOf(probe: Probe): Promise<unknown> {
    if (facts.has(probe) || !applies(probe, connection, surface)) return facts.get(probe);
    for (const earlier of probe.after ?? []) await factOf(earlier);
    const needed: Record<string, unknown> = {};
    for (const [name, source] of Object.entries<Probe>(probe.needs ?? {})) {
      needed[name] = await factOf(source);
    }
    if (hasEnded) return undefined;
    const start = connection.log.position;
    const fact = await run(probe, needed).catch((error) => recover(probe, error, start));
    facts.set(probe, fact);
    return fact;
  }

  async function run(probe: Probe, needed?: object): Promise<unknown> {
    const server = {
      ...given,
      connection,
      ask: connection.ask,
      reconnect,
      anotherClient: () => connector.another(),
      era,
      version,
      capabilities,
    };
    const running = probe.run({ ...needed, ...server });
    while (true) {
      const step = await running.next();
      if (step.done) return step.value;
      keep(step.value, probe);
    }
  }

  function keep(output: Output, { unlessHandshake }: Probe): void {
    if ("note" in output) result.notes.push(output.note);
    else if ("list" in output) surface.lists[output.list] = output.summary;
    else if (unlessHandshake) result.unlessHandshake.push(output);
    else connection.log.report(output);
  }

  async function recover(probe: Probe, error: unknown, start: number): Promise<undefined> {
    const { log } = connection;
    const { sends = "nothing" } = probe;
    const exchange = probe.crash && log.since(start);
    log.report(endFinding(connection, error, probe.crash ?? crash, `on ${sends}`, exchange));
    const mayRestart =
      isCrash(error) && probe !== endOfHandshake && causes.add(sends).size <= MAX_CAUSES;
    if (mayRestart && (await restart().catch(() => false))) return;
    hasEnded = true;
    result.notes.push(`The examination in ${version} ended early, at ${sends}.`);
  }

  async function reconnect(): Promise<Connection> {
    connection = await connector.connect(era);
    return connection;
  }

  async function restart(): Promise<boolean> {
    if (!(await greet(await reconnect())).result) return false;
    if (era === "legacy") await run(endOfHandshake);
    return true;
  }

  await factOf(endOfHandshake);
  if (probes.includes(secondClient) && (await factOf(secondClient))) {
    result.notes.push(`The examination in ${version} ended early: clients disturb each other.`);
    return result;
  }
  const inOrder = STAGES.flatMap((stage) => probes.filter((probe) => probe.stage === stage));
  for (const probe of inOrder) await factOf(probe);
  return result;
}

function applies(probe: Probe, connection: Connection, surface: Surface): boolean {
  const { era = connection.era, transport, capability, since = "" } = probe;
  return (
    era === connection.era &&
    (!transport || connection[transport] !== undefined) &&
    (!capability || surface.claims.includes(capability)) &&
    surface.protocolVersion >= since
  );
}

function surfaceOf({ connection, result = {} }: Reply): Surface {
  const isModern = connection.era === "modern";
  return {
    protocolVersion: isModern ? VERSIONS.modern : spell(result.protocolVersion),
    serverInfo: isModern ? result._meta?.[META.serverInfo] : result.serverInfo,
    claims: claimsOf(result.capabilities),
    lists: {},
  };
}

function claimsOf(capabilities: Json): string[] {
  return Object.entries(fieldsOf(capabilities)).flatMap(([name, settings]) => {
    const set = Object.keys(fieldsOf(settings)).filter((key) => settings?.[key]);
    return settings ? [name, ...set.map((key) => `${name}.${key}`)] : [];
  });
}
